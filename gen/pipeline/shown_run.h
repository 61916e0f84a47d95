/* A shown run: a run, with the options and templates that one page shows it with. */
#pragma once

#include "lesson/lesson.h"
#include "pipeline/run.h"
#include "wording/templates.h"

typedef struct {
    Options *options;
    Templates *templates;
    const Run *run;
    Run *own_run;   /* the same, unless it is borrowed */
    Lesson *lesson; /* NULL until shown_run_add_lesson */
} ShownRun;

/* Takes a copy of the options. `borrowed` is a run that they would make again, or NULL. */
ShownRun *shown_run_new(const Options *given, const Run *borrowed, GError **error);
void shown_run_free(ShownRun *shown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShownRun, shown_run_free)

/* That of a worksheet has its blanks. */
bool shown_run_add_lesson(ShownRun *shown, GError **error);

/* The built-in templates, under the overrides that the options name. */
Templates *shown_run_load_templates(const Options *options, GError **error);
