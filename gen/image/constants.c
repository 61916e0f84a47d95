/* Follows the addresses that straight-line code builds in registers. That is enough to see which
 * GOT slot a PLT entry jumps through, and which function `_start` hands to the C library. */
#include "image/tables.h"

bool instruction_target(const Instruction *instruction, uint64_t *target) {
    Operation operation = instruction->operation;
    if ((operation != OP_CALL && operation != OP_JUMP && operation != OP_BRANCH) ||
        instruction->src[0].kind != OPERAND_IMMEDIATE)
        return false;
    *target = (uint64_t)instruction->src[0].value;
    return true;
}

/* In such code, a base register that was set some other way holds the GOT's address. */
static uint64_t memory_address(const Constants *constants, const Image *image,
                               const Operand *operand) {
    uint64_t base = 0;
    if (operand->reg != NO_REGISTER)
        base = register_in(constants->known, operand->reg) ? constants->value[operand->reg]
                                                           : image->tables->got;
    if (register_in(constants->known, operand->index))
        base += constants->value[operand->index];
    return (uint64_t)bits_truncate(base + (uint64_t)operand->value, image->arch->word);
}

uint64_t constants_origin(const Constants *constants, const Image *image, const Operand *operand) {
    if (operand->kind == OPERAND_MEMORY)
        return operand->reg == image->arch->sp ? 0 : memory_address(constants, image, operand);
    return operand->kind == OPERAND_REGISTER && register_in(constants->known, operand->reg)
               ? constants->loaded_from[operand->reg]
               : 0;
}

/* A word among the code is a number that the loader leaves as it is. */
static uint64_t loaded_value(const Image *image, uint64_t address) {
    const ElfSection *section = ranges_find(image->tables->sections, address);
    uint64_t word = image_word_at(image, address);
    return word && section && section->executable ? word - image->bias : word;
}

uint64_t constants_value(const Constants *constants, const Image *image, const Operand *operand) {
    if (operand->kind == OPERAND_IMMEDIATE)
        return (uint64_t)bits_truncate((uint64_t)operand->value, image->arch->word);
    if (operand->kind == OPERAND_MEMORY)
        return loaded_value(image, constants_origin(constants, image, operand));
    return operand->kind == OPERAND_REGISTER && register_in(constants->known, operand->reg)
               ? constants->value[operand->reg]
               : 0;
}

static bool is_constant(const Constants *constants, const Operand *operand) {
    return operand->kind != OPERAND_REGISTER || register_in(constants->known, operand->reg);
}

void constants_step(Constants *constants, const Image *image, const Instruction *instruction) {
    const Operand *source = &instruction->src[0];
    uint64_t value = constants_value(constants, image, source);
    uint64_t origin = 0;
    if (instruction->operation == OP_MOVE)
        origin = constants_origin(constants, image, source);
    else if (instruction->operation == OP_ADDRESS)
        value = memory_address(constants, image, source);
    else if (instruction->operation == OP_ADD && value &&
             is_constant(constants, &instruction->src[1]))
        value += constants_value(constants, image, &instruction->src[1]);
    else
        value = 0;
    constants->known &= ~instruction->writes;
    if (instruction->dst[0].kind != OPERAND_REGISTER || (!value && !origin))
        return;
    Register reg = instruction->dst[0].reg;
    constants->known |= register_bit(reg);
    constants->value[reg] = value;
    constants->loaded_from[reg] = origin;
}
