#include "explain/exact.h"

#include <string.h>

enum { WIDEST = 64 };

static Exact extended(Bits bits, unsigned size, bool is_signed) {
    return is_signed ? (Exact)bits_signed(bits, size) : (Exact)bits_truncate(bits, size);
}

bool type_is_exact(const Type *type) {
    return type && type_is_integral(type) && type->size && type->size <= WIDEST / 8;
}

Exact exact_in_type(const Type *type, Bits bits) {
    return extended(bits, (unsigned)type->size, type->is_signed);
}

bool value_exact(const Value *value, Exact *number) {
    bool is_named = value->kind == VALUE_CHARACTER || value->kind == VALUE_BOOLEAN ||
                    value->kind == VALUE_ENUMERATOR;
    if ((!is_named && value->kind != VALUE_INTEGER) || value->size > WIDEST / 8)
        return false;
    *number =
        extended(value->bits, value->size, is_named ? value->type->is_signed : value->is_signed);
    return true;
}

bool values_differ_exactly(const Value *a, const Value *b) {
    Exact first = 0, second = 0;
    return value_exact(a, &first) && value_exact(b, &second) && first != second;
}

bool exact_fills(Exact number, Bits bits, unsigned size) {
    return number == extended(bits, size, true) || number == extended(bits, size, false);
}

static Exact product(Exact a, Exact b) {
    Exact exact = 0;
    const Exact too_large = (Exact)1 << (WIDEST + 2);
    bool overflows =
        __builtin_mul_overflow(a, b, &exact) || exact > too_large || exact < -too_large;
    return overflows ? too_large + (uint64_t)exact : exact;
}

static bool compare(const char *symbol, Exact a, Exact b) {
    if (symbol[0] == '!')
        return a != b;
    return strchr(symbol, a < b ? '<' : a > b ? '>' : '=') != NULL;
}

bool exact_binary(const char *symbol, Exact a, Exact b, Exact *result) {
    bool shifts = g_str_equal(symbol, "<<") || g_str_equal(symbol, ">>");
    if (shifts ? b < 0 || b >= WIDEST : strchr("/%", symbol[0]) && b == 0)
        return false;
    if (shifts) {
        *result = symbol[0] == '<' ? product(a, (Exact)1 << b) : a >> b;
        return true;
    }
    switch (symbol[0]) {
    case '+':
    case '-':
        *result = symbol[0] == '+' ? a + b : a - b;
        return true;
    case '*':
        *result = product(a, b);
        return true;
    case '/':
    case '%':
        *result = symbol[0] == '/' ? a / b : a % b;
        return true;
    case '&':
    case '|':
    case '^':
        *result = symbol[0] == '&' ? a & b : symbol[0] == '|' ? a | b : a ^ b;
        return true;
    default:
        *result = compare(symbol, a, b);
        return true;
    }
}

bool calculation_result(const Calculation *calculation, Exact *result) {
    Exact a = calculation->operands[0], b = calculation->operands[1], c = calculation->operands[2];
    switch (calculation->operation) {
    case OP_MOVE:
    case OP_ZERO_EXTEND:
    case OP_SIGN_EXTEND:
        return exact_binary("+", a, 0, result);
    case OP_NEGATE:
        return exact_binary("-", 0, a, result);
    case OP_ADD:
        return exact_binary("+", a, b, result);
    case OP_SUBTRACT:
        return exact_binary("-", a, b, result);
    case OP_MULTIPLY:
        return exact_binary("*", a, b, result);
    case OP_MULTIPLY_ADD:
        return exact_binary("+", c, product(a, b), result);
    case OP_MULTIPLY_SUBTRACT:
        return exact_binary("-", c, product(a, b), result);
    case OP_DIVIDE:
        return exact_binary("/", a, b, result);
    default:
        return false;
    }
}
