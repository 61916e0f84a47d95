/* The scenes' snapshots. Those of a long page take as long as its sentences, so they are taken
 * meanwhile, on a thread that has an analysis of its own. */
#pragma once

#include "analysis/replay.h"
#include "lesson/lesson.h"
#include "plan/plan.h"

typedef struct Stacks Stacks;

Stacks *stacks_begin(const Analysis *analysis, const GArray *beats);

/* For each beat in turn, with a replay that has just carried it out. */
void stacks_offer(Stacks *stacks, const Replay *replay);

/* Gives each beat's Scene its stack, and frees the rest. False if they were past their limit. */
bool stacks_finish(Stacks *stacks, GPtrArray *scenes, GError **error);
