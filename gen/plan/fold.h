/* Folding: a long run keeps the first two and the last of everything that repeats, and says what it
 * left out. */
#pragma once

#include "plan/select.h"

/* Turns the foldable steps that a page can do without into CHOICE_FOLDED. */
void fold_choices(const Route *route, Choice *choices);

/* Describes a run's folds, which must be asked for in order. */
typedef struct FoldDescriber FoldDescriber;
FoldDescriber *fold_describer_new(const Route *route);
void fold_describer_free(FoldDescriber *describer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoldDescriber, fold_describer_free)

/* One CommonMark sentence on what these steps hold. */
char *fold_describe(FoldDescriber *describer, StepNumber first, StepNumber last);
