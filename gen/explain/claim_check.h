/* Holds the claims of a statement to the run. It trusts nothing of how the sentence came by a
 * value: it reads the bytes again, works out each term from its variables, and does the sums. */
#pragma once

#include "explain/statement.h"
#include "inspect/inspector.h"

/* The run on both sides of one step. */
typedef struct {
    StepNumber step;
    const Inspector *before, *after;
} StepSides;

/* Why the first false claim is false, or NULL. A claim that an earlier step made must still hold
 * before this one. */
const char *statement_fault(const StepSides *sides, const Statement *statement);
