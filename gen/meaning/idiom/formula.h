/* A formula gives a register's value for every x in an interval, as
 *
 *     slope * x + steps * floor((a * x + b) / 2^k) + offset
 *
 * Adding, multiplying by a constant and shifting keep that form, and compilers divide with nothing
 * else. The floor of a linear function equals x / c throughout an interval if it does so at both
 * ends and around the first and last multiple of c. So six evaluations are a proof. */
#pragma once

#include "target/register.h"

__extension__ typedef __int128 Wide;

typedef struct {
    int64_t low, high; /* both included */
} Interval;

/* floor((a * (x >> dropped) + b) / 2^k), where 0 <= b < 2^k. */
typedef struct {
    Wide a, b;
    unsigned k, dropped;
} Stair;

typedef struct {
    Wide slope, steps, offset;
    Stair stair;
} StairSum;

typedef struct {
    bool is_known; /* an operation whose result has no such form clears it */
    Interval interval;
    StairSum sum;

    /* If `shift` is not 0, the sum is also `unshifted >> shift`. */
    StairSum unshifted;
    unsigned shift;
} Formula;

Formula formula_line(Interval interval, Wide slope, Wide offset);

/* a + factor * b, right in its low `size` bytes. */
Formula formula_add(Formula a, Wide factor, Formula b, unsigned size);

/* The number that its low `size` bytes stand for. Unknown if that wraps around in the interval. */
Formula formula_exact(Formula formula, unsigned size, bool is_signed);

/* floor(formula * factor / 2^shift). */
Formula formula_shift(Formula formula, Wide factor, unsigned shift);

/* False unless it has one value throughout. */
bool formula_constant(const Formula *formula, Wide *value);

/* slope * u + times * (u / divisor), where u is x + bias and the division is C's. */
typedef struct {
    Wide slope, times, divisor, bias;
} Quotient;

/* The only divisor for which a formula might equal a Quotient of this slope, or 0. */
Wide formula_divisor(const Formula *formula, Wide slope);

/* Whether their low `size` bytes are equal throughout the interval, which must not cross 0. */
bool formula_equals(const Formula *formula, Quotient quotient, unsigned size);
