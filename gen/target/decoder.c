#include "target/instruction_set.h"

struct Decoder {
    const Arch *arch;
    void *state;
};

Decoder *decoder_new(const Arch *arch) {
    const InstructionSet *set = arch->instruction_set;
    Decoder *decoder = g_new(Decoder, 1);
    *decoder = (Decoder){arch, set->open ? set->open(arch) : (void *)arch};
    return decoder;
}

void decoder_free(Decoder *decoder) {
    if (decoder->arch->instruction_set->close)
        decoder->arch->instruction_set->close(decoder->state);
    g_free(decoder);
}

static RegisterSet registers_of(const Operand *operand) {
    return register_bit(operand->reg) | register_bit(operand->index);
}

/* Adds what follows from the operands to what the instruction set knows besides. */
static void complete_register_sets(const Arch *arch, Instruction *instruction) {
    for (unsigned i = 0; i < instruction->src_count; i++)
        instruction->reads |= registers_of(&instruction->src[i]);
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        const Operand *dst = &instruction->dst[i];
        *(dst->kind == OPERAND_MEMORY ? &instruction->reads : &instruction->writes) |=
            registers_of(dst);
    }
    instruction->reads |= register_bit(instruction->stepped);
    instruction->writes |= register_bit(instruction->stepped);
    if (instruction->x87_depth_change)
        instruction->writes |= REGISTER_RUN(arch->x87, 8);
    bool tests_register = instruction->operation == OP_BRANCH && instruction->src_count > 1;
    if (instruction->condition != CONDITION_NONE && !tests_register && !instruction->compares)
        instruction->reads |= register_bit(arch->flags);
}

static bool decode_alone(Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address,
                         Instruction *instruction) {
    const Arch *arch = decoder->arch;
    *instruction = (Instruction){.address = arch_code_address(arch, address),
                                 .mode = address & arch->mode_bit,
                                 .stepped = NO_REGISTER};
    for (size_t i = 0; i < G_N_ELEMENTS(instruction->src); i++)
        instruction->dst[i] = instruction->src[i] =
            (Operand){.reg = NO_REGISTER, .index = NO_REGISTER};
    size = MIN(size, sizeof instruction->bytes);
    if (!arch->instruction_set->decode(decoder->state, bytes, size, instruction))
        return false;
    memcpy(instruction->bytes, bytes, instruction->size);
    complete_register_sets(arch, instruction);
    return true;
}

bool decoder_decode_slot(Decoder *decoder, const Instruction *jump, Instruction *slot) {
    unsigned half = jump->size / 2U;
    if (!instruction_has_filled_slot(jump) ||
        !decode_alone(decoder, jump->bytes + half, half, jump->address + half, slot))
        return false;
    slot->is_delay_slot = true;
    slot->slot_order = jump->slot_order;
    return true;
}

/* Some pairs cannot be told as one step after the other, and no compiler makes those. */
static void order_slot(Decoder *decoder, Instruction *jump) {
    Instruction slot;
    if (!decoder_decode_slot(decoder, jump, &slot)) {
        jump->unsupported = true;
        return;
    }
    if (jump->operation == OP_JUMP && slot.writes & jump->reads)
        jump->slot_order = SLOT_AFTER;
    bool must_follow = slot.writes & jump->reads || (slot.reads | slot.writes) & jump->writes;
    bool outcome_is_hidden =
        jump->slot_order == SLOT_IF_TAKEN && (uint64_t)jump->src[0].value == instruction_next(jump);
    bool slot_transfers = slot.has_delay_slot || slot.operation == OP_SYSCALL;
    jump->unsupported =
        slot_transfers || outcome_is_hidden || (jump->slot_order == SLOT_FIRST && must_follow);
}

bool decoder_decode(Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address,
                    Instruction *instruction) {
    if (!decode_alone(decoder, bytes, size, address, instruction))
        return false;
    if (instruction_has_filled_slot(instruction))
        order_slot(decoder, instruction);
    return true;
}

char *decoder_format(Decoder *decoder, const Instruction *instruction, Syntax syntax,
                     SymbolNamer *namer, const void *context) {
    Spelling spelling = {syntax, namer, context};
    if (!instruction->is_fused)
        return decoder->arch->instruction_set->format(decoder->state, instruction, &spelling);
    if (instruction->operation == OP_CALL || instruction->operation == OP_JUMP) {
        g_autofree char *target = spelling_address(&spelling, (uint64_t)instruction->src[0].value);
        return g_strconcat(instruction->operation == OP_CALL ? "call " : "tail ", target, NULL);
    }
    GString *text = g_string_new(NULL);
    Instruction part;
    for (unsigned at = 0; at < instruction->size &&
                          decoder_decode(decoder, instruction->bytes + at, instruction->size - at,
                                         instruction->address + at, &part);
         at += part.size) {
        g_autofree char *words = decoder_format(decoder, &part, syntax, namer, context);
        g_string_append_printf(text, "%s%s", at ? "; " : "", words);
    }
    return g_string_free(text, FALSE);
}
