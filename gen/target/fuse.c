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

static bool prepares(const Instruction *first, const Instruction *second) {
    Register reg = first->dst[0].reg;
    bool sets_constant = first->operation == OP_MOVE && first->src[0].kind == OPERAND_IMMEDIATE &&
                         first->dst[0].kind == OPERAND_REGISTER;
    return sets_constant && register_in(second->reads, reg) && second->operation != OP_SYSCALL &&
           (first->is_page || register_in(second->writes, reg));
}

bool instruction_fuse(const Arch *arch, Instruction *first, const Instruction *second) {
    if (!prepares(first, second) || first->size + second->size > (int)sizeof first->bytes)
        return false;
    Register reg = first->dst[0].reg;
    Instruction fused = *second;
    for (unsigned i = 0; i < fused.src_count; i++)
        substitute(arch, &fused.src[i], reg, first->src[0].value);
    if (fused.dst[0].kind == OPERAND_MEMORY)
        substitute(arch, &fused.dst[0], reg, first->src[0].value);
    fold(arch, &fused);
    fused.address = first->address;
    fused.index = first->index;
    fused.size += first->size;
    memcpy(fused.bytes, first->bytes, first->size);
    memcpy(fused.bytes + first->size, second->bytes, second->size);
    fused.reads &= ~register_bit(reg);
    fused.writes |= first->writes;
    fused.is_fused = true;
    *first = fused;
    return true;
}
