/* What a page says around its steps: the title, the introduction, the primer, the legend and the
 * summary. Each is one or more paragraphs. */
#pragma once

#include "analysis/analysis.h"
#include "explain/statement.h"
#include "meaning/meaning.h"
#include "options/options.h"
#include "plan/route.h"

typedef struct {
    Pool *pool;
    const Analysis *analysis;
    const Image *image;
    const PlanOptions *plan;
    const LessonOptions *lesson;
    const ViewOptions *view;
    const Route *route;
} PageContext;

typedef struct {
    const Statement *title;
    const Statement *body; /* NULL if the run has no need of the section */
} PrimerSection;

#define PRIMER_SECTIONS 5

/* `name` is that of the example's file. */
const Statement *explain_title(Pool *pool, const LessonOptions *options, const char *name);
const Statement *explain_introduction(const PageContext *context, Meanings *meanings,
                                      const BuildOptions *build, const RunOptions *run);

/* `registers` are those of the register column, in its order. */
void explain_primer(const PageContext *context, Meanings *meanings, const GArray *registers,
                    PrimerSection sections[PRIMER_SECTIONS]);
const Statement *explain_legend(const PageContext *context);

/* `beats` are the plan's, whose numbers head the steps. */
const Statement *explain_summary(const PageContext *context, const GArray *beats);

/* "30 steps". Under grouping a step of the page may hold several, so they are instructions. */
const Statement *explain_run_length(const PageContext *context);
