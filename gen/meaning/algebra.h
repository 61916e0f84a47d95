/* Building terms from machine operations, so that the C they print as has the machine's value.
 * Where C would read an operand differently than the instruction does, a cast says so. */
#pragma once

#include "meaning/term.h"

/* The low `size` bytes. A term that is no wider comes back as it is. */
const Term *algebra_narrow(Terms *terms, const Term *term, unsigned size);
const Term *algebra_extend(Terms *terms, const Term *term, unsigned from, unsigned to,
                           bool is_signed);

/* As an instruction that takes `size` bytes of it for signed, or for unsigned, sees it. */
const Term *algebra_with_sign(Terms *terms, const Term *term, unsigned size, bool is_signed);

/* Whether it is an integer that says nothing of some of `size` bytes, as a `char` in `eax`. */
bool algebra_leaves_bytes_open(const Term *term, unsigned size);

const Term *algebra_convert(Terms *terms, const Term *term, const Type *type);

/* A constant's bits read as `type`; or a value assigned to an object of that type. */
const Term *algebra_as(Terms *terms, const Term *term, const Type *type);

/* `symbol` is C's operator. The operation is done in `size` bytes. */
const Term *algebra_unary(Terms *terms, const char *symbol, const Term *operand, Number number,
                          unsigned size);
const Term *algebra_binary(Terms *terms, const char *symbol, const Term *left, const Term *right,
                           Number number, unsigned size);

/* A condition on a TERM_FLAGS, as a comparison. */
const Term *algebra_condition(Terms *terms, const Term *flags, Condition condition);

/* The same for an instruction that compares two values of `size` bytes itself. */
const Term *algebra_compare(Terms *terms, const Term *left, const Term *right, unsigned size,
                            Condition condition);

bool algebra_is_comparison(const Term *term);

/* C's operator for an operation on two values, or NULL if it has none. */
const char *operation_symbol(Operation operation);

/* "<", whether signed or not; NULL for a condition that C cannot ask. */
const char *comparison_symbol(Condition condition);
