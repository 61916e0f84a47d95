#include "image/expression_value.h"

#include <dwarf.h>
#include <math.h>
#include <string.h>

__extension__ typedef __int128 SignedBits;

static SignedBits as_signed(ExpressionValue value) {
    unsigned spare = 8 * (sizeof(Bits) - value.size);
    return (SignedBits)(value.bits << spare) >> spare;
}

static bool is_float_we_know(ExpressionValue value) {
    return value.size == sizeof(float) || value.size == sizeof(double);
}

static double as_double(ExpressionValue value) {
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &value.bits, sizeof narrow);
    memcpy(&wide, &value.bits, sizeof wide);
    return value.size == sizeof narrow ? narrow : wide;
}

static bool set_float(ExpressionValue *value, double number) {
    float narrow = (float)number;
    value->bits = 0;
    if (value->size == sizeof narrow)
        memcpy(&value->bits, &narrow, sizeof narrow);
    else
        memcpy(&value->bits, &number, sizeof number);
    return is_float_we_know(*value);
}

bool expression_value_convert(ExpressionValue from, ExpressionValue *to) {
    if (from.kind != EXPRESSION_FLOAT && to->kind == EXPRESSION_FLOAT)
        return set_float(to, from.kind == EXPRESSION_SIGNED ? (double)as_signed(from)
                                                            : (double)from.bits);
    if (from.kind != EXPRESSION_FLOAT) {
        /* Widening follows the source's sign, which clang states by converting to it first. */
        to->bits = from.kind == EXPRESSION_SIGNED ? (Bits)as_signed(from) : from.bits;
        return true;
    }
    double number = as_double(from);
    if (!is_float_we_know(from))
        return false;
    if (to->kind == EXPRESSION_FLOAT)
        return set_float(to, number);
    if (!(fabs(number) < 0x1p64))
        return false;
    to->bits = (Bits)(SignedBits)number;
    return true;
}

/* `order` is negative, zero or positive. */
static bool comparison_holds(uint8_t operation, int order) {
    if (order == 0)
        return operation == DW_OP_eq || operation == DW_OP_le || operation == DW_OP_ge;
    return operation == DW_OP_ne || (order < 0 ? operation == DW_OP_lt || operation == DW_OP_le
                                               : operation == DW_OP_gt || operation == DW_OP_ge);
}

static bool compute_float(uint8_t operation, ExpressionValue *left, ExpressionValue right) {
    double a = as_double(*left);
    double b = as_double(right);
    switch (operation) {
    case DW_OP_plus:
        return set_float(left, a + b);
    case DW_OP_minus:
        return set_float(left, a - b);
    case DW_OP_mul:
        return set_float(left, a * b);
    case DW_OP_div:
        return b != 0 && set_float(left, a / b);
    case DW_OP_neg:
        return set_float(left, -a);
    case DW_OP_abs:
        return set_float(left, fabs(a));
    default:
        left->bits = comparison_holds(operation, (a > b) - (a < b));
        return operation >= DW_OP_eq && operation <= DW_OP_ne && is_float_we_know(*left) &&
               !isunordered(a, b);
    }
}

/* gcc means a generic remainder as unsigned and clang as signed, so it is known only if they agree.
 */
static bool divide(uint8_t operation, ExpressionValue *left, ExpressionValue right) {
    bool is_signed = left->kind != EXPRESSION_UNSIGNED;
    SignedBits divisor = as_signed(right);
    bool is_ambiguous = left->kind == EXPRESSION_GENERIC && operation == DW_OP_mod &&
                        (as_signed(*left) < 0 || divisor < 0);
    if (!right.bits || is_ambiguous)
        return false;
    if (!is_signed)
        left->bits = operation == DW_OP_div ? left->bits / right.bits : left->bits % right.bits;
    else if (divisor == -1)
        left->bits = operation == DW_OP_div ? -left->bits : 0;
    else
        left->bits =
            operation == DW_OP_div ? as_signed(*left) / divisor : as_signed(*left) % divisor;
    return true;
}

static Bits shift(uint8_t operation, ExpressionValue left, Bits count) {
    unsigned most = 8 * sizeof(Bits) - 1;
    if (operation == DW_OP_shra)
        return (Bits)(as_signed(left) >> (count < most ? count : most));
    if (count > most)
        return 0;
    return operation == DW_OP_shl ? left.bits << count : left.bits >> count;
}

static int order_of(ExpressionValue left, ExpressionValue right) {
    if (left.kind == EXPRESSION_UNSIGNED)
        return (left.bits > right.bits) - (left.bits < right.bits);
    return (as_signed(left) > as_signed(right)) - (as_signed(left) < as_signed(right));
}

bool expression_value_compute(uint8_t operation, ExpressionValue *left, ExpressionValue right) {
    if (left->kind == EXPRESSION_FLOAT)
        return compute_float(operation, left, right);
    if (operation == DW_OP_div || operation == DW_OP_mod)
        return divide(operation, left, right);
    Bits a = left->bits;
    if (operation >= DW_OP_eq && operation <= DW_OP_ne)
        left->bits = comparison_holds(operation, order_of(*left, right));
    else if (operation == DW_OP_shl || operation == DW_OP_shr || operation == DW_OP_shra)
        left->bits = shift(operation, *left, right.bits);
    else if (operation == DW_OP_plus || operation == DW_OP_minus)
        left->bits = operation == DW_OP_plus ? a + right.bits : a - right.bits;
    else if (operation == DW_OP_mul)
        left->bits = a * right.bits;
    else if (operation == DW_OP_and || operation == DW_OP_or)
        left->bits = operation == DW_OP_and ? a & right.bits : a | right.bits;
    else if (operation == DW_OP_xor || operation == DW_OP_not)
        left->bits = operation == DW_OP_xor ? a ^ right.bits : ~a;
    else if (operation == DW_OP_neg || operation == DW_OP_abs)
        left->bits = operation == DW_OP_neg || as_signed(*left) < 0 ? -a : a;
    else
        return false;
    return true;
}
