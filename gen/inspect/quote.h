/* A quote: one value of the run, for an author's own sentence. */
#pragma once

#include "analysis/analysis.h"

/* The value of `what` after the one step that `selector` picks, as plain text that the caller must
 * escape. `what` is a register (`eax`, `pc`), a variable (`x`, `main.x`, `a[2]`), a variable's
 * address (`&x`), or `step` for the number in that step's heading. */
char *quote_value(const Analysis *analysis, const char *selector, const char *what, GError **error);
