/* A claim is what a statement says of the run: that some storage held a value at an instant.
 *
 * A sentence may claim one value of several places. "Store `a` (5) in `b`" claims 5 of `a` before
 * the step, and of `b` after it. */
#pragma once

#include "image/image.h"
#include "inspect/place.h"
#include "inspect/value.h"
#include "meaning/term.h"

typedef struct {
    StepNumber step;
    bool is_after; /* or else just before it */
} Instant;

typedef struct {
    Value value; /* as it is told, in the type that it is told in */
    Instant when;

    Register reg;         /* where it starts, or NO_REGISTER for memory */
    uint8_t offset;       /* the first byte within that register */
    uint64_t address;     /* of memory */
    Place place;          /* what that memory is; all zeros for an argument on the stack */
    const Passed *passed; /* of an argument or a result, which may take several registers */

    /* What the source calls that value, or NULL. Its operands are as they were before the step. */
    const Term *term;
} Claim;
