/* Folding: a long run keeps the first two and the last of everything that repeats. */
#pragma once

#include "plan/select.h"

/* Turns the foldable steps that a page can do without into CHOICE_FOLDED. */
void fold_choices(const Route *route, Choice *choices, uint32_t most_unfolded);
