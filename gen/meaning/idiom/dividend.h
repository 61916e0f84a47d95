/* A dividend is an integer that straight-line code may be dividing by a constant. It is followed
 * through the registers, each of which holds a formula of it or nothing that is known. */
#pragma once

#include "meaning/idiom/finder.h"
#include "meaning/idiom/formula.h"

/* The most negative number has no opposite, so it goes its own way, as zero does. */
enum { SIGN_POSITIVE, SIGN_ZERO, SIGN_NEGATIVE, SIGN_LEAST, SIGN_COUNT };

typedef struct {
    unsigned size; /* how many low bytes are right; 0 if nothing is known */
    Formula by_sign[SIGN_COUNT];
    InstructionMask steps; /* that worked it out */
    bool is_dividend;      /* itself, perhaps widened */
} Derived;

typedef struct {
    const Term *term;
    Derived *registers[REGISTER_LIMIT]; /* for the flags, what was compared with 0 */
    bool outlived_store;                /* so its words may have come to mean another value */
} Dividend;

/* Without the conversions that leave an integer's own bytes as they are. */
const Term *dividend_bare(const Term *term);

/* Starts at the current instruction, from the registers that hold the term. */
Dividend *dividend_new(const FunctionAnalysis *analysis, const Term *term);
void dividend_free(void *dividend);

/* Moves past the current instruction. False once no register depends on it. */
bool dividend_follow(Dividend *dividend, const FunctionAnalysis *analysis, const Meaning *meaning);
