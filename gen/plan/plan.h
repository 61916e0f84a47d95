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

/* The same for a stepper, which folds nothing unless more than STEPPER_STEPS are selected. */
#define STEPPER_STEPS 5000
GArray *plan_stepper_beats(const Route *route, const char *selectors, GError **error);

/* A stepper's beats that hold any step of these Ranges, which were chosen at another level. */
GArray *plan_stepper_beats_over(const Route *route, const GArray *ranges);
