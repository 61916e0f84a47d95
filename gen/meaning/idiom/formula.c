#include "meaning/idiom/formula.h"

#include <glib.h>

/* Numbers are kept this narrow, so that no sum or product here overflows. */
enum { HALF_WORD = 32, MOST_SLOPE_BITS = 72, MOST_STEEPNESS_BITS = 40, MOST_BITS = 120 };

static const Formula unknown = {0};

static Wide power(unsigned exponent) {
    return (Wide)((Bits)1 << exponent);
}

static Wide product(Wide a, Wide b) {
    return (Wide)((Bits)a * (Bits)b);
}

static Wide low_bits(Wide number, unsigned count) {
    return number & (power(count) - 1);
}

static unsigned width(Wide number) {
    unsigned bits = 0;
    for (Bits rest = (Bits)ABS(number); rest; rest >>= 1)
        bits++;
    return bits;
}

static bool is_in_bounds(const Stair *stair) {
    return stair->k <= MOST_BITS && width(stair->a) <= MOST_SLOPE_BITS &&
           width(stair->a) <= stair->k + MOST_STEEPNESS_BITS;
}

/* The product may need more than 128 bits, so it is taken in two parts. */
static Wide stair_at(const Stair *stair, Wide x) {
    x >>= stair->dropped;
    Wide high = product(stair->a, x >> HALF_WORD);
    Wide low = product(stair->a, low_bits(x, HALF_WORD)) + stair->b;
    if (stair->k < HALF_WORD)
        return product(high, power(HALF_WORD - stair->k)) + (low >> stair->k);
    return (high + (low >> HALF_WORD)) >> (stair->k - HALF_WORD);
}

/* False if it is too large to work out. */
static bool sum_at(const StairSum *sum, Wide x, Wide *value) {
    Wide height = sum->steps ? stair_at(&sum->stair, x) : 0;
    if (width(sum->slope) + width(x) > MOST_BITS || width(sum->steps) + width(height) > MOST_BITS)
        return false;
    *value = product(sum->slope, x) + product(sum->steps, height) + sum->offset;
    return true;
}

Formula formula_line(Interval interval, Wide slope, Wide offset) {
    return (Formula){true, interval, .sum = {.slope = slope, .offset = offset}};
}

static bool have_one_stair(const StairSum *first, const StairSum *second) {
    const Stair *a = &first->stair, *b = &second->stair;
    return !first->steps || !second->steps ||
           (a->a == b->a && a->b == b->b && a->k == b->k && a->dropped == b->dropped);
}

static StairSum added(const StairSum *a, Wide factor, const StairSum *b) {
    return (StairSum){a->slope + product(factor, b->slope), a->steps + product(factor, b->steps),
                      a->offset + product(factor, b->offset), a->steps ? a->stair : b->stair};
}

static StairSum reduced(StairSum sum, unsigned size) {
    return (StairSum){bits_signed((Bits)sum.slope, size), bits_signed((Bits)sum.steps, size),
                      bits_signed((Bits)sum.offset, size), sum.stair};
}

/* (n >> 1) + t is (n + 2t) >> 1, which has one stair if n has that of t. */
static Formula add_before_shift(Formula shifted, const Formula *other, unsigned size) {
    if (shifted.shift != 1 || !have_one_stair(&shifted.unshifted, &other->sum))
        return unknown;
    shifted.sum = added(&shifted.unshifted, 2, &other->sum);
    Formula sum = formula_shift(shifted, 1, 1);
    return (Formula){sum.is_known, sum.interval, .sum = reduced(sum.sum, size)};
}

Formula formula_add(Formula a, Wide factor, Formula b, unsigned size) {
    if (!a.is_known || !b.is_known)
        return unknown;
    if (have_one_stair(&a.sum, &b.sum)) {
        StairSum first = reduced(a.sum, size), second = reduced(b.sum, size);
        StairSum sum = added(&first, bits_signed((Bits)factor, size), &second);
        return (Formula){true, a.interval, .sum = reduced(sum, size)};
    }
    if (factor != 1)
        return unknown;
    return a.shift == 1 ? add_before_shift(a, &b, size) : add_before_shift(b, &a, size);
}

/* Such a sum is itself the floor of a linear function. */
static bool is_one_stair(const StairSum *sum) {
    return ABS(sum->steps) == 1 && (!sum->slope || !sum->stair.dropped);
}

/* False unless it is sure to lie between its values at the two ends. */
static bool ends_of(const Formula *formula, Wide *first, Wide *last) {
    const StairSum *sum = &formula->sum;
    bool is_monotone = !sum->steps || !sum->slope || is_one_stair(sum);
    return formula->is_known && is_monotone && sum_at(sum, formula->interval.low, first) &&
           sum_at(sum, formula->interval.high, last);
}

bool formula_constant(const Formula *formula, Wide *value) {
    Wide last = 0;
    return ends_of(formula, value, &last) && *value == last;
}

Formula formula_exact(Formula formula, unsigned size, bool is_signed) {
    Wide first = 0, last = 0, least = is_signed ? -power(8 * size - 1) : 0;
    if (!ends_of(&formula, &first, &last))
        return unknown;
    Wide turns = (first - least) >> (8 * size), excess = product(turns, power(8 * size));
    if (turns != (last - least) >> (8 * size))
        return unknown;
    formula.sum.offset -= excess;
    if (formula.shift == 1)
        formula.unshifted.offset -= 2 * excess;
    return formula;
}

/* floor((slope * (x >> dropped) + offset) * factor / 2^shift). */
static bool shift_line(StairSum *sum, Wide slope, unsigned dropped, Wide factor, unsigned shift) {
    for (; shift && factor % 2 == 0; shift--)
        factor /= 2;
    for (; shift && slope && slope % 2 == 0 && sum->offset % 2 == 0; shift--) {
        slope /= 2;
        sum->offset /= 2;
    }
    Stair carried = {.a = factor, .k = shift};
    if (width(slope) + width(factor) > MOST_BITS || width(sum->offset) > MOST_SLOPE_BITS ||
        !is_in_bounds(&carried))
        return false;
    Stair stair = {product(slope, factor), low_bits(product(sum->offset, factor), shift), shift,
                   dropped};
    *sum = (StairSum){.steps = 1, .offset = stair_at(&carried, sum->offset), .stair = stair};
    return is_in_bounds(&stair);
}

/* Shifting a floor is the same as having shifted further in the first place. */
static bool shift_stair(StairSum *sum, unsigned shift) {
    Stair stair = sum->stair;
    if (stair.k + shift > MOST_BITS || width(sum->slope) + stair.k > MOST_BITS)
        return false;
    if (sum->steps < 0) {
        stair.a = -stair.a;
        stair.b = power(stair.k) - 1 - stair.b;
    }
    stair.a += product(sum->slope, power(stair.k));
    stair.b += product(low_bits(sum->offset, shift), power(stair.k));
    stair.k += shift;
    *sum = (StairSum){.steps = 1, .offset = sum->offset >> shift, .stair = stair};
    return is_in_bounds(&stair);
}

Formula formula_shift(Formula formula, Wide factor, unsigned shift) {
    StairSum *sum = &formula.sum;
    const Stair *stair = &sum->stair;
    bool only_drops_bits = !sum->slope && stair->a == 1 && !stair->b && !stair->dropped;
    formula.unshifted = *sum;
    formula.shift = factor == 1 ? shift : 0;
    Wide first = 0, last = 0;
    if (!formula.is_known)
        return unknown;
    if (factor == 1 && ends_of(&formula, &first, &last) && first >> shift == last >> shift)
        return formula_line(formula.interval, 0, first >> shift);
    if (!sum->steps)
        formula.is_known = shift_line(sum, sum->slope, 0, factor, shift);
    else if (factor == 1 && is_one_stair(sum))
        formula.is_known = shift_stair(sum, shift);
    else
        formula.is_known = only_drops_bits && shift_line(sum, sum->steps, stair->k, factor, shift);
    Wide value = 0;
    return formula_constant(&formula, &value) ? formula_line(formula.interval, 0, value) : formula;
}

/* The sum's stair, once all of its slope but `slope` has been moved into that. */
static bool stair_beside(const StairSum *sum, Wide slope, Stair *stair) {
    Wide rest = sum->slope - slope;
    *stair = sum->stair;
    if (!sum->steps || rest % sum->steps || (rest && stair->dropped) ||
        width(rest) + stair->k > MOST_BITS)
        return false;
    stair->a += product(rest / sum->steps, power(stair->k));
    return stair->a && is_in_bounds(stair) && stair->k + stair->dropped <= MOST_BITS;
}

Wide formula_divisor(const Formula *formula, Wide slope) {
    Stair stair;
    if (!formula->is_known || !stair_beside(&formula->sum, slope, &stair))
        return 0;
    Wide divisor = (power(stair.k + stair.dropped) - 1) / ABS(stair.a) + 1;
    return divisor <= INT32_MAX ? divisor : 0;
}

static Wide floor_divided(Wide number, Wide divisor) {
    return number / divisor - (number % divisor < 0);
}

/* Whether the stair rises or falls by one exactly where (x + lead) / divisor does. */
static bool keeps_step(const Stair *stair, Interval interval, Wide lead, Wide divisor) {
    Wide first = floor_divided(interval.low + lead, divisor);
    Wide first_rise = product(first + 1, divisor) - lead;
    Wide last_rise = product(floor_divided(interval.high + lead, divisor), divisor) - lead;
    const Wide decisive[] = {first_rise - 1, first_rise, last_rise - 1, last_rise, interval.high};
    for (size_t i = 0; i < G_N_ELEMENTS(decisive); i++) {
        Wide x = CLAMP(decisive[i], interval.low, interval.high);
        Wide risen = stair_at(stair, x) - stair_at(stair, interval.low);
        if ((stair->a < 0 ? -risen : risen) != floor_divided(x + lead, divisor) - first)
            return false;
    }
    return !low_bits(divisor | lead, stair->dropped);
}

bool formula_equals(const Formula *formula, Quotient quotient, unsigned size) {
    Interval interval = formula->interval;
    Wide u = interval.low + quotient.bias, value = 0;
    Wide wanted = product(quotient.slope, u) + product(quotient.times, u / quotient.divisor);
    if (!formula->is_known || !sum_at(&formula->sum, interval.low, &value) ||
        low_bits(value - wanted, 8 * size))
        return false;
    if (interval.low == interval.high)
        return true;
    Stair stair;
    if (!stair_beside(&formula->sum, quotient.slope, &stair))
        return false;
    Wide times = stair.a < 0 ? -formula->sum.steps : formula->sum.steps;
    Wide lead = u < 0 ? quotient.divisor - 1 : quotient.bias; /* C rounds toward zero */
    return !low_bits(times - quotient.times, 8 * size) &&
           keeps_step(&stair, interval, lead, quotient.divisor);
}
