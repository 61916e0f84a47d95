/* What a fold hides, counted from the steps themselves: the loop that fills it, the calls that
 * begin in it, and the earlier calls that end in it. */
#pragma once

#include "plan/route.h"

#define FOLD_CALLEES 3

typedef struct {
    const Function *function;
    uint32_t count;
    bool is_new; /* its first call is among them */
} FoldedCallee;

typedef struct {
    StepNumber first, last;
    unsigned first_heading, last_heading;

    uint32_t passes;                /* whole passes of its main loop; 0 if no loop fills it */
    const Instruction *head, *jump; /* where those start, and the jump back to there */
    bool loop_ran_before;

    FoldedCallee callees[FOLD_CALLEES]; /* the most called first; the unused count 0 */
    uint32_t other_calls;
    uint32_t switches;    /* between threads */
    uint32_t calls_ended; /* of those that began before it */
    bool is_exact;        /* it holds nothing but these passes and calls */

    /* Between two stops of a tour it is a bridge, which leaves out a call that a stop has made. */
    bool is_bridge;
    uint32_t blocks_allocated, blocks_freed;
    const Function *function; /* if it stays in one, and within these lines of one file */
    const Source *source;
    unsigned first_line, last_line;
} Fold;

typedef struct FoldSurveyor FoldSurveyor;

FoldSurveyor *fold_surveyor_new(const Route *route, bool makes_bridges);
void fold_surveyor_free(FoldSurveyor *surveyor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FoldSurveyor, fold_surveyor_free)

/* A run's folds must be asked for in order. */
Fold *fold_survey(FoldSurveyor *surveyor, StepNumber first, StepNumber last);
