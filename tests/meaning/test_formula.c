/* The proof that a formula is a division, against trying every number. */
#include <glib.h>

#include "meaning/idiom/formula.h"

static bool is_proved(Interval interval, int64_t magic, unsigned shift, int64_t divisor) {
    Formula formula = formula_shift(formula_line(interval, 1, 0), magic, shift);
    Formula correction = formula_line(interval, 0, interval.low < 0);
    formula = formula_add(formula, 1, correction, 8);
    return formula_equals(&formula, (Quotient){.times = 1, .divisor = divisor}, 8);
}

static bool always_holds(Interval interval, int64_t magic, unsigned shift, int64_t divisor) {
    for (int64_t x = interval.low; x <= interval.high; x++)
        if (((x * magic) >> shift) + (x < 0) != x / divisor)
            return false;
    return true;
}

/* Most of these multipliers are right for small numbers, and only some for all. */
static void test_against_every_number(void) {
    const Interval intervals[] = {{1, 4095}, {-4095, -1}};
    unsigned right = 0, wrong = 0;
    for (int64_t divisor = 2; divisor < 100; divisor++)
        for (unsigned shift = 9; shift < 21; shift++)
            for (unsigned i = 0; i < 6; i++) {
                int64_t magic = (1 << shift) / divisor + i / 2;
                bool holds = always_holds(intervals[i % 2], magic, shift, divisor);
                g_assert_cmpint(is_proved(intervals[i % 2], magic, shift, divisor), ==, holds);
                right += holds;
                wrong += !holds;
            }
    g_assert_cmpuint(MIN(right, wrong), >, 500);
}

/* 0x66666667 divides every `int` by 10, but not every `unsigned`. */
static void test_first_failure(void) {
    const int64_t first_wrong = 2863311539, magic = 0x66666667;
    g_assert_cmpint((first_wrong * magic) >> 34, !=, first_wrong / 10);
    g_assert_true(is_proved((Interval){1, first_wrong - 1}, magic, 34, 10));
    g_assert_false(is_proved((Interval){1, first_wrong}, magic, 34, 10));
}

static void test_wrapping(void) {
    Formula next = formula_line((Interval){1, INT32_MAX}, 1, 1);
    g_assert_false(formula_exact(next, 4, true).is_known);
    g_assert_true(formula_exact(next, 4, false).is_known);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/formula/against-every-number", test_against_every_number);
    g_test_add_func("/formula/first-failure", test_first_failure);
    g_test_add_func("/formula/wrapping", test_wrapping);
    return g_test_run();
}
