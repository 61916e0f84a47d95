/* The scenes' snapshots. Those of a long page take as long as its sentences, so they are taken
 * meanwhile, on a thread that has an analysis of its own. */
#pragma once

#include "story/plan.h"
#include "story/story.h"

typedef struct Stacks Stacks;

/* NULL if a thread would not pay; then the caller takes them itself. */
Stacks *stacks_begin(const Analysis *analysis, const GArray *beats);

/* Waits, gives each beat's Scene its stack, and frees the rest. */
void stacks_finish(Stacks *stacks, GPtrArray *scenes);
