/* Which type a register's bits are read as. */
#include "explain/register_value.h"

#include <math.h>
#include <string.h>

enum { MOST_PLAIN_DIGITS = 7 };
enum { X87_BIAS = 16383, X87_FRACTION_BITS = 63 };

const Type *value_type_for(const Image *image, const Type *type, Number number, unsigned size) {
    bool is_float = type && type->kind == TYPE_FLOAT;
    if (number == NUMBER_FLOAT && !(is_float && type->size <= size))
        return image_scalar_type(image, TYPE_FLOAT, size, true);
    if (type && type->size > size && !type->is_x87)
        return NULL;
    return type && type->size ? type : NULL;
}

/* A double that was loaded into the x87 should still read 0.1, not 0.10000000000000000555. */
static char *x87_text(const Replay *replay, const Image *image, const Operand *operand) {
    Bits bits = cursor_registers(replay_cursor(replay))[operand->reg];
    int exponent = (int)(bits >> 64) & 0x7fff;
    double value = ldexp((double)(uint64_t)bits, exponent - X87_BIAS - X87_FRACTION_BITS);
    bool is_double = (uint64_t)bits % 2048 == 0 && isnormal(value);
    value = (bits >> 79) & 1 ? -value : value;
    if (!is_double || !replay_register(replay, operand->reg).is_defined)
        return replay_register_text(replay, operand->reg, 0, 10,
                                    image_scalar_type(image, TYPE_FLOAT, 10, true));
    return replay_bytes_text(replay, &value, sizeof value,
                             image_scalar_type(image, TYPE_FLOAT, sizeof value, true));
}

const char *value_in_register(Words *words, const Replay *replay, const Operand *operand,
                              const Type *type) {
    const Image *image = words->image;
    RegisterState state = replay_register(replay, operand->reg);
    if (!state.is_set)
        return NULL;
    if (image->arch->registers[operand->reg].bank == BANK_X87)
        return words_keep(words, x87_text(replay, image, operand));
    unsigned size = type ? (unsigned)type->size : operand->size;
    if (!type && !operand->offset && state.size)
        size = MIN(size, state.size);
    return words_keep(words, replay_register_text(replay, operand->reg, operand->offset,
                                                  MIN(size, operand->size), type));
}

const char *text_readable(Words *words, const char *value, Bits bits) {
    size_t digits = value ? strspn(value, "-" G_CSET_DIGITS) : 0;
    bool is_long = digits > MOST_PLAIN_DIGITS && value[digits] == '\0' && bits <= UINT64_MAX;
    return is_long ? words_hex(words, (uint64_t)bits) : value;
}

const Type *value_type_held(const Image *image, const Type *type, Number number,
                            const Operand *destination) {
    type = value_type_for(image, type, number, destination->size);
    bool is_general = destination->kind == OPERAND_REGISTER &&
                      image->arch->registers[destination->reg].bank == BANK_GENERAL;
    if (!type || !is_general || type->size >= destination->size ||
        !(type_is_integral(type) || type->kind == TYPE_VOID))
        return type;
    return image_scalar_type(image, TYPE_INTEGER, destination->size,
                             type->is_signed || type->size < sizeof(int32_t));
}

bool value_is_placeholder(const char *value) {
    return value && value[0] == '(' && g_str_has_suffix(value, ")") && !strchr(value, '*');
}
