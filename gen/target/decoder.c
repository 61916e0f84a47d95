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

bool decoder_decode(Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address,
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
