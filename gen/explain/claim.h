/* A claim is what a statement says of the run: that some storage held a value at an instant.
 *
 * A sentence may claim one value of several places. "Store `a` (5) in `b`" claims 5 of `a` before
 * the step, and of `b` after it. explain/claim_check.h holds each claim to the run. */
#pragma once

#include "explain/exact.h"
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
    uint8_t size;         /* the bytes that an integer is said to fill; 0 for only its own */
    uint64_t address;     /* of memory */
    Place place;          /* what that memory is; all zeros for an argument on the stack */
    const Passed *passed; /* of an argument or a result, which may take several registers */

    /* These may be NULL. */
    const Type *type; /* of the variable or the argument that the storage is said to be */
    const Term *term; /* what the words call the value, in terms of the state before the step */
    const Calculation *calculation; /* what the value is said to be the result of */
} Claim;
