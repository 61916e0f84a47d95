/* Integers as a reader has them, with no width, and arithmetic on those. */
#pragma once

#include "inspect/value.h"

/* Whether it is an integer type whose values, and their sums, fit. */
bool type_is_exact(const Type *type);

/* The number that the low bytes make in such a type, which is also what a cast to it gives. */
Exact exact_in_type(const Type *type, Bits bits);

/* False unless the value is an integer, a character, a truth value or an enumerator. */
bool value_exact(const Value *value, Exact *number);

/* Whether both are such values, and of different numbers. */
bool values_differ_exactly(const Value *a, const Value *b);

/* Whether `size` bytes hold this number, as a signed one or as an unsigned one. */
bool exact_fills(Exact number, Bits bits, unsigned size);

/* `symbol` is C's operator. False if there is no answer. A product that is too large keeps its low
 * bits, and stays too large for any type. */
bool exact_binary(const char *symbol, Exact a, Exact b, Exact *result);

/* What a sentence says was worked out: the operands as it tells them, in the instruction's order.
 */
typedef struct {
    Operation operation;
    Exact operands[3];
    bool wraps; /* it says that the exact result did not fit */
} Calculation;

/* False for an operation that works on bits rather than on numbers. */
bool calculation_result(const Calculation *calculation, Exact *result);
