/* A run: one example taken through every stage up to its analysis. It does not change afterwards,
 * and knows nothing of how it will be shown, so many pages can share it. */
#pragma once

#include "analysis/analysis.h"
#include "options/options.h"

typedef struct {
    Program *program;
    Image *image;
    Trace *trace;
    Analysis *analysis;
} Run;

Run *run_new(const BuildOptions *build, const RunOptions *options, const PathOptions *paths,
             GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
