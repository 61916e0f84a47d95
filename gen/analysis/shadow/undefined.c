#include "analysis/shadow/undefined.h"

#include "analysis/shadow/shadow_value.h"

Bits bits_sign_extend(Bits bits, unsigned size) {
    bool is_negative = size > 0 && size < sizeof bits && (bits >> (8 * size - 1) & 1);
    return is_negative ? bits | ~bits_mask(size) : bits_truncate(bits, size);
}

static Bits rotate_right(Bits bits, unsigned amount, unsigned size) {
    amount %= 8 * size;
    bits = bits_truncate(bits, size);
    return amount ? bits >> amount | bits << (8 * size - amount) : bits;
}

Bits operand_adjust(const Operand *operand, Bits bits, unsigned size) {
    switch (operand->adjust) {
    case ADJUST_SHIFT_RIGHT:
        return bits_truncate(bits, size) >> operand->amount;
    case ADJUST_SHIFT_RIGHT_SIGNED:
        return bits_sign_extend(bits, size) >> operand->amount;
    case ADJUST_ROTATE_RIGHT:
        return rotate_right(bits, operand->amount, size);
    case ADJUST_ZERO_EXTEND:
        return bits_truncate(bits, operand->adjust_size) << operand->amount;
    case ADJUST_SIGN_EXTEND:
        return bits_sign_extend(bits, operand->adjust_size) << operand->amount;
    case ADJUST_SUBTRACT:
        return -(bits << operand->amount);
    default:
        return bits << operand->amount;
    }
}

/* A carry can spoil every bit above an undefined one. */
static Bits spread_up(Bits undefined) {
    return undefined | -undefined;
}

static Bits undefined_and(Uncertain a, Uncertain b) {
    return (a.undefined | b.undefined) & (a.value | a.undefined) & (b.value | b.undefined);
}

static Uncertain inverted(Uncertain a) {
    return (Uncertain){~a.value, a.undefined};
}

static Bits undefined_shift(const Instruction *instruction, const Uncertain *sources) {
    unsigned size = instruction->src[0].size;
    unsigned amount = (unsigned)sources[1].value & (size == 8 ? 63 : 31);
    Bits bits = sources[0].undefined;
    if ((uint8_t)sources[1].undefined || size == 0)
        return ~(Bits)0;
    switch (instruction->operation) {
    case OP_SHIFT_LEFT:
        return bits << amount;
    case OP_SHIFT_RIGHT:
        return (instruction->number == NUMBER_SIGNED ? bits_sign_extend(bits, size) : bits) >>
               amount;
    case OP_ROTATE_RIGHT:
        return rotate_right(bits, amount, size);
    default:
        return rotate_right(bits, 8 * size - amount % (8 * size), size);
    }
}

static Bits undefined_field(const Instruction *instruction, const Uncertain *sources) {
    unsigned from = (unsigned)sources[1].value % 64, width = (unsigned)sources[2].value % 65;
    Bits mask = ((Bits)1 << width) - 1;
    if (instruction->operation == OP_INSERT_BITS)
        return (sources[3].undefined & ~(mask << from)) | (sources[0].undefined & mask) << from;
    Bits field = sources[0].undefined >> from & mask;
    bool spreads = instruction->number == NUMBER_SIGNED && width && field >> (width - 1);
    return spreads ? field | ~mask : field;
}

static Bits undefined_product(Uncertain a, Uncertain b) {
    bool has_zero = !(a.value | a.undefined) || !(b.value | b.undefined);
    return has_zero ? 0 : spread_up(a.undefined | b.undefined);
}

Bits undefined_result(const Instruction *instruction, const Uncertain *sources) {
    Uncertain a = sources[0], b = sources[1];
    Bits any = a.undefined | b.undefined | sources[2].undefined | sources[3].undefined;
    bool is_float = instruction->number == NUMBER_FLOAT;
    switch (instruction->operation) {
    case OP_AND:
    case OP_TEST:
        return undefined_and(a, b);
    case OP_AND_NOT:
        return undefined_and(a, inverted(b));
    case OP_OR:
        return undefined_and(inverted(a), inverted(b));
    case OP_XOR:
    case OP_NOT:
        return any;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_ROTATE_LEFT:
    case OP_ROTATE_RIGHT:
        return undefined_shift(instruction, sources);
    case OP_EXTRACT_BITS:
    case OP_INSERT_BITS:
        return undefined_field(instruction, sources);
    case OP_MULTIPLY:
        return is_float && any ? ~(Bits)0 : undefined_product(a, b);
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_ADD_CARRY:
    case OP_SUBTRACT_BORROW:
    case OP_NEGATE:
    case OP_ADDRESS:
        return is_float && any ? ~(Bits)0 : spread_up(any);
    default:
        return any ? ~(Bits)0 : 0;
    }
}

bool undefined_equality(Uncertain a, Uncertain b, unsigned size) {
    Bits undefined = bits_truncate(a.undefined | b.undefined, size);
    return undefined && !bits_truncate((a.value ^ b.value) & ~undefined, size);
}

/* Whether either value, as an unsigned number, may be the greater. */
static bool may_cross(Uncertain a, Uncertain b, unsigned size) {
    Bits mask = bits_mask(size);
    return (a.value & ~a.undefined & mask) < ((b.value | b.undefined) & mask) &&
           (b.value & ~b.undefined & mask) < ((a.value | a.undefined) & mask);
}

bool undefined_order(Uncertain a, Uncertain b, unsigned size) {
    if (bits_truncate(a.undefined | b.undefined, size) == bits_mask(size))
        return true;
    Bits sign = (Bits)1 << (8 * size - 1);
    Uncertain signed_a = {a.value ^ sign, a.undefined}, signed_b = {b.value ^ sign, b.undefined};
    return may_cross(a, b, size) && may_cross(signed_a, signed_b, size);
}
