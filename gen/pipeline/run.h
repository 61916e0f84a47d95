/* A run: one example taken through every stage up to its analysis. */
#pragma once

#include "analysis/analysis.h"
#include "options/options.h"
#include "wording/templates.h"

typedef struct {
    Options *options;
    Templates *templates;
    Program *program;
    Image *image;
    Trace *trace;
    Analysis *analysis;
} Run;

/* Takes a copy of the options. */
Run *run_new(const Options *options, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
