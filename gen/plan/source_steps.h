/* The steps of --level source. Each is a range of the run's own steps, and together they cover it.
 *
 * A clause that calls one of the example's functions is cut there. The call is one step, which ends
 * once the parameters are stored. The return is another, which takes the frame down and goes on
 * with the clause. A step that a switch of threads falls into is cut there too, into pieces. */
#pragma once

#include "plan/route.h"

typedef struct {
    const Clause *clause; /* a header if a function is called from outside */
    StepNumber first, last;
    struct {
        StepNumber first, last;
    } whole;            /* with its other pieces */
    bool is_unfinished; /* a later piece does more of its work */

    /* The step after which memory is shown. What follows only jumps, or takes down a frame that
     * returns to no clause. It is just before `first` if there is nothing else. */
    StepNumber shown;

    uint32_t call;     /* the one whose clause it is */
    uint32_t returned; /* the call that it comes back from, or NO_CALL */
    uint32_t called;   /* the call that it begins, or NO_CALL */
    bool ends_call;    /* its own call has nothing left to do but return */
} SourceStep;

/* Fills the route's `source_steps`, and makes each a heading, or several if they are grouped. */
void source_steps_find(Route *route, Grouping grouping);

/* The one that holds a step of the run. */
const SourceStep *source_step_holding(const Route *route, StepNumber step);

/* The last piece of the one before it in its thread. There must be one. */
const SourceStep *source_step_before(const Route *route, const SourceStep *step);

/* The next of the same call, if this one finishes its clause and nothing comes between them. */
const SourceStep *source_step_following(const Route *route, const SourceStep *step);
