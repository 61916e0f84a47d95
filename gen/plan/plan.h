/* The plan: which steps a page shows, which of them share a diagram, and what is folded away. */
#pragma once

#include "analysis/analysis.h"
#include "plan/fold_survey.h"
#include "plan/marks.h"

typedef struct {
    StepNumber first, last; /* more than one step if they are grouped */
    unsigned number;        /* in the heading: the step's, or the group's place among all groups */
    Fold *fold;             /* the steps folded just before it, or NULL */
} Beat;

/* An array of Beat, in order, for selectors that may be NULL. Unreffing it frees all. */
GArray *plan_beats(const Route *route, const char *selectors, GError **error);
