/* The witness: what the compiler knows and machine code does not show. `a[3] = 42` is a plain store
 * to the next variable, and a signed sum is the same instruction as an unsigned one.
 *
 * Where the source or the run gives cause (suspicion.c), the example is built again with the
 * compiler's own checks, and run on the same input. Each check that fails, and each of a few of the
 * compiler's warnings, is a report on a line (reports.c). A report counts only if a step of the
 * plain run bears it out (placement.c). Nothing else of the second build reaches a page. */
#pragma once

#include "analysis/analysis.h"
#include "options/options.h"

/* WitnessFinding, by step; NULL if there are none, or if the second build cannot be made or run. */
GArray *witness_findings(const Analysis *analysis, const BuildOptions *build, const RunOptions *run,
                         const PathOptions *paths);
