/* The differential test: walks a trace beside a real process, and compares them at every step.
 *
 * The process is given our entry state: the stack, the cleared registers and the canary. After that
 * it is told only what no program may rely on: the registers that a library call clobbers, and
 * stack bytes that are read before the example has written them. A value may differ only if it
 * points into the C library or the heap, or was computed from one that differs. */
#pragma once

#include "pipeline/run.h"

typedef struct {
    uint64_t steps;
    uint64_t values;  /* registers and stores compared */
    uint64_t excused; /* of those, how many differed for the reason above */
} LockstepCounts;

/* Marks the test as skipped, and is false, if there is nothing here to run this architecture on. */
bool lockstep_is_possible(const Arch *arch);

/* The first disagreement within `most_steps`, or NULL. It adds to `counts`. */
char *lockstep_compare(const Run *run, uint64_t most_steps, LockstepCounts *counts);
