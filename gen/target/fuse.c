#include "target/fuse.h"

#include "target/instruction_set.h"

static void substitute(const Arch *arch, Operand *operand, Register reg, int64_t value) {
    if (operand->reg != reg)
        return;
    if (operand->kind == OPERAND_REGISTER) {
        *operand =
            operand_immediate(bits_signed(value + operand->value, operand->size), operand->size);
    } else {
        operand->reg = NO_REGISTER;
        operand->value = (int64_t)bits_truncate(value + operand->value, arch->word);
    }
}

/* What is computed from two constants is a constant. */
static void fold(const Arch *arch, Instruction *fused) {
    Operand *src = fused->src;
    uint64_t a = src[0].value, b = src[1].value;
    Operation operation = fused->operation;
    bool builds = operation == OP_ADD || operation == OP_OR || operation == OP_SHIFT_LEFT;
    if (!builds || src[0].kind != OPERAND_IMMEDIATE || src[1].kind != OPERAND_IMMEDIATE)
        return;
    uint64_t value = operation == OP_ADD ? a + b : operation == OP_OR ? a | b : a << b % 64;
    fused->operation = OP_MOVE;
    fused->src_count = 1;
    src[0] = operand_immediate(bits_signed(value, fused->dst[0].size), arch->word);
    src[1] = src[2];
    fused->dst[0] = operand_register(fused->dst[0].reg, arch->word);
}

static bool prepares(const Arch *arch, const Instruction *first, const Instruction *second) {
    Register reg = first->dst[0].reg;
    bool sets_constant = first->operation == OP_MOVE && first->src[0].kind == OPERAND_IMMEDIATE &&
                         first->dst[0].kind == OPERAND_REGISTER;
    return sets_constant && register_in(second->reads, reg) && second->operation != OP_SYSCALL &&
           (first->is_page || register_in(second->writes | arch->assembler_temporary, reg));
}

static void take_constant(const Arch *arch, const Instruction *first, Instruction *fused) {
    Register reg = first->dst[0].reg;
    for (unsigned i = 0; i < fused->src_count; i++)
        substitute(arch, &fused->src[i], reg, first->src[0].value);
    if (fused->dst[0].kind == OPERAND_MEMORY)
        substitute(arch, &fused->dst[0], reg, first->src[0].value);
    fold(arch, fused);
}

/* As `slt` and `bnez`, which an assembler makes of `blt`. */
static bool decides(const Arch *arch, const Instruction *first, const Instruction *second) {
    bool tests_less = first->condition == CONDITION_LESS || first->condition == CONDITION_BELOW;
    bool tests_result = second->operation == OP_BRANCH &&
                        condition_is_equality(second->condition) &&
                        second->src[1].reg == first->dst[0].reg &&
                        second->src[2].kind == OPERAND_IMMEDIATE && !second->src[2].value;
    return first->operation == OP_SET && tests_less && tests_result &&
           register_in(arch->assembler_temporary, first->dst[0].reg);
}

static void take_comparison(const Instruction *first, Instruction *fused) {
    Condition opposite =
        first->condition == CONDITION_LESS ? CONDITION_GREATER_EQUAL : CONDITION_ABOVE_EQUAL;
    fused->condition = fused->condition == CONDITION_EQUAL ? opposite : first->condition;
    fused->src[1] = first->src[0];
    fused->src[2] = first->src[1];
}

bool instruction_fuse(const Arch *arch, Instruction *first, const Instruction *second) {
    Instruction fused = *second;
    if (first->size + second->size > (int)sizeof first->bytes)
        return false;
    if (prepares(arch, first, second))
        take_constant(arch, first, &fused);
    else if (decides(arch, first, second))
        take_comparison(first, &fused);
    else
        return false;
    fused.address = first->address;
    fused.index = first->index;
    fused.size += first->size;
    memcpy(fused.bytes, first->bytes, first->size);
    memcpy(fused.bytes + first->size, second->bytes, second->size);
    fused.reads = (fused.reads & ~register_bit(first->dst[0].reg)) | first->reads;
    fused.writes |= first->writes;
    fused.is_fused = true;
    *first = fused;
    return true;
}
