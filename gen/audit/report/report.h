/* The report: how many claims were checked, which were wrong, and what could not be checked. */
#pragma once

#include <inttypes.h>

#include "audit/read/claims.h"

#define HEX "0x%" PRIx64

typedef enum {
    FIX_NONE,
    FIX_TEXT,    /* `span` of the finding's line becomes `text` */
    FIX_ADDRESS, /* the row on that line belongs at `address` */
    FIX_MARKER,  /* the marker of `base` does */
} FixKind;

typedef struct {
    FixKind kind;
    Span span;
    char *text;
    uint64_t address;
    PositionBase base;
} Fix;

typedef struct {
    const PageLine *line;
    const ClaimedDiagram *diagram; /* NULL in a listing */
    char *statement;               /* the claim, then the truth */
    char *reason;
    char *cause; /* findings that share it are explained once; NULL if it is the statement */
    const PageLine *rival; /* may be at fault instead, where the page does not say which; or NULL */
    Fix fix;
} Finding;

/* Something that was not checked. */
typedef struct {
    unsigned line;
    char *text;
} Omission;

typedef struct {
    unsigned claims;
    unsigned diagrams, diagrams_run; /* those that were read; those held to a run */
    unsigned unread_text;            /* those that were not, though they are no images */
    GPtrArray *findings;             /* Finding */
    GArray *unread;                  /* Omission: the diagrams that were not read */
    GArray *notes;                   /* Omission */
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Counts a claim, and returns `holds`. */
static inline bool report_claim(Report *report, bool holds) {
    report->claims++;
    return holds;
}

Finding *report_wrong(Report *report, const ClaimedDiagram *diagram, const PageLine *line,
                      const char *format, ...) G_GNUC_PRINTF(4, 5);
void finding_explain(Finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);
void finding_replace(Finding *finding, Span span, char *text); /* takes the text */
void report_omit(GArray *omissions, unsigned line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Moves the claims and findings of `part` into the report, but for those about a line that it
 * already blames. */
void report_take(Report *report, Report *part);

/* Whether one of the findings is about that line. */
bool report_blames(const Report *report, const PageLine *line);

/* Puts everything in the page's order. */
void report_sort(Report *report);

/* A row as a finding names it. */
char *row_title(const ClaimedRow *row);

char *report_text(const Report *report, const char *path, bool with_corrections);
char *report_json(const Report *report, const char *path, bool with_corrections);

/* The diagram with these Findings put right, or NULL if none of them knows how. */
char *correct_diagram(const ClaimedDiagram *diagram, const GPtrArray *findings);
