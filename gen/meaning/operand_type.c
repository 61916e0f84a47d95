#include "meaning/operand_type.h"

/* The C type if it fits the operand and what the instruction takes that for. */
static const Type *fitted(const Image *image, const Type *type, Number number, unsigned size) {
    bool is_fitting_float = type && type->kind == TYPE_FLOAT && type->size <= size;
    if (number == NUMBER_FLOAT && !is_fitting_float)
        return image_scalar_type(image, TYPE_FLOAT, size, true);
    return type && type->size && (type->size <= size || type->is_x87) ? type : NULL;
}

/* A source whose term has no type takes that of where it goes, or of what it is compared with. */
static const Type *source_type(const Image *image, const Instruction *instruction,
                               const Meaning *meaning, unsigned i) {
    Operation operation = meaning->operation;
    unsigned size = instruction->src[i].size;
    const Type *type = term_type(meaning->src[i]);
    if (!type && operation_is(operation, TRAIT_COPIES) && i < 2)
        type = meaning_type(meaning, i);
    if (!type && operation == OP_COMPARE && i < 2)
        type = term_type(meaning->src[1 - i]);
    if (!type && instruction->compares && i >= instruction_first_compared(instruction))
        type = term_type(meaning->src[2 * instruction_first_compared(instruction) + 1 - i]);
    if (!type && operation == OP_ZERO_EXTEND)
        type = image_scalar_type(image, TYPE_INTEGER, size, false);
    return fitted(image, type, instruction_source_number(instruction), size);
}

/* A register is read whole: `edx` holds an `int`, even when it is to be passed as a `char`. */
static const Type *destination_type(const Image *image, const Instruction *instruction,
                                    const Meaning *meaning, unsigned i) {
    const Operand *operand = &instruction->dst[i];
    const Type *type = fitted(image, meaning_type(meaning, i), instruction->number, operand->size);
    bool is_general = operand->kind == OPERAND_REGISTER &&
                      image->arch->registers[operand->reg].bank == BANK_GENERAL;
    bool is_integral = type && (type_is_integral(type) || type->kind == TYPE_VOID);
    /* Its low half has no name of its own, so a number must be true of the whole register. */
    if (is_integral && operand->extends_sign && !type->is_signed)
        return image_scalar_type(image, TYPE_INTEGER, operand->size, true);
    if (!is_general || !is_integral || type->size >= operand->size)
        return type;
    return image_scalar_type(image, TYPE_INTEGER, operand->size,
                             type->is_signed || type->size < sizeof(int32_t));
}

OperandTypes operand_types(const Image *image, const Instruction *instruction,
                           const Meaning *meaning) {
    OperandTypes types = {0};
    for (unsigned i = 0; i < instruction->src_count; i++)
        types.src[i] = source_type(image, instruction, meaning, i);
    for (unsigned i = 0; i < instruction->dst_count; i++)
        types.dst[i] = destination_type(image, instruction, meaning, i);
    return types;
}
