/* A subject: a run that some of a page's diagrams claim to show. */
#pragma once

#include "audit/check/checks.h"
#include "pipeline/shown_run.h"

typedef struct {
    /* The second is the other build of a comparison, or NULL. They have lessons only if stackstep
     * drew these lines from these very runs. */
    ShownRun *runs[2];
    GArray *redrawn;     /* and then PageLine: the lines as it draws them now */
    bool is_example;     /* the user named it, so every diagram is taken to be about it */
    bool has_understudy; /* the page's own listing can stand in for it */
    bool is_only; /* it is the one listing, so a step that it does not reach is worth a note */
    unsigned first_line, last_line;
} Subject;

/* The Subjects of a page: from its own comments, from --example, or from its listing. What cannot
 * be run is noted in the report, and so is a wrong length in a listing. Only an --example that
 * cannot be run is an error. */
GPtrArray *subjects_find(const Claims *claims, const char *path, const char *text,
                         const Options *options, Report *report, GError **error);
void subject_free(Subject *subject);

/* Adds those that stackstep's own comments name. */
void subjects_add_generated(GPtrArray *subjects, const Claims *claims, const char *path,
                            const char *text, const Options *options, Report *report);

/* Options to build text that came from a page: confined, and with nothing else to read. */
Options *subject_options_for_text(const Options *options, const char *name, const char *text);

/* What holding diagrams to a run finds. */
typedef struct {
    GHashTable *reports;       /* a Report for each ClaimedDiagram that was held to it */
    GHashTable *library_calls; /* the set of those that show one */
    MainEntry entry;
} Outcomes;

/* Finds the diagrams' steps in one of the subject's runs, and the page's conventions. */
void walk_check(const Subject *subject, unsigned build, const GPtrArray *diagrams,
                Outcomes *outcomes, Report *report);

/* Holds every number, name and marker that stackstep drew to the run, as far as the lines that
 * nothing has blamed yet are still in its layout. The Diagrams that it reaches leave the set
 * `unchecked`. */
void redrawn_check(const Subject *subject, const Claims *claims, GHashTable *unchecked,
                   Report *report);

/* How many of the page's steps are not drawn exactly so; all that there can be if it has none. */
unsigned redrawn_count_differing(const Subject *subject, const Claims *claims);
