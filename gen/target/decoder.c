#include "target/instruction_set.h"

struct Decoder {
    Disassembly code;
    cs_insn *buffer;
};

static void open_capstone(Decoder *decoder) {
    const Arch *arch = decoder->code.arch;
    cs_arch family = arch->instruction_set->capstone_arch;
    cs_mode mode = family != CS_ARCH_X86 ? CS_MODE_ARM : arch->word == 8 ? CS_MODE_64 : CS_MODE_32;
    cs_err failure = cs_open(family, mode, &decoder->code.capstone);
    if (failure)
        g_error("Capstone cannot decode %s: %s", arch->name, cs_strerror(failure));
    cs_option(decoder->code.capstone, CS_OPT_DETAIL, CS_OPT_ON);
    decoder->code.raw = decoder->buffer = cs_malloc(decoder->code.capstone);
}

Decoder *decoder_new(const Arch *arch) {
    Decoder *decoder = g_new0(Decoder, 1);
    decoder->code.arch = arch;
    open_capstone(decoder);
    return decoder;
}

void decoder_free(Decoder *decoder) {
    cs_free(decoder->buffer, 1);
    cs_close(&decoder->code.capstone);
    g_free(decoder);
}

/* Capstone sorts and fills some shared tables on first use, with no lock of its own. */
static bool disassemble(Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address) {
    static GMutex lock;
    g_mutex_lock(&lock);
    bool valid = cs_disasm_iter(decoder->code.capstone, &bytes, &size, &address, decoder->buffer);
    g_mutex_unlock(&lock);
    return valid;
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
    if (instruction->condition != CONDITION_NONE && !tests_register)
        instruction->reads |= register_bit(arch->flags);
}

bool decoder_decode(Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address,
                    Instruction *instruction) {
    if (!disassemble(decoder, bytes, MIN(size, sizeof instruction->bytes), address))
        return false;
    const Arch *arch = decoder->code.arch;
    *instruction =
        (Instruction){.address = address, .size = decoder->buffer->size, .stepped = NO_REGISTER};
    for (size_t i = 0; i < G_N_ELEMENTS(instruction->src); i++)
        instruction->src[i].reg = instruction->src[i].index = NO_REGISTER;
    instruction->dst[0] = instruction->dst[1] = instruction->src[0];
    memcpy(instruction->bytes, bytes, instruction->size);
    arch->instruction_set->decode(&decoder->code, instruction);
    complete_register_sets(arch, instruction);
    return true;
}

char *decoder_format(Decoder *decoder, const Instruction *instruction, Syntax syntax,
                     SymbolNamer *namer, const void *context) {
    if (!disassemble(decoder, instruction->bytes, instruction->size, instruction->address))
        return g_strdup("(bad)");
    Spelling spelling = {syntax, namer, context};
    return decoder->code.arch->instruction_set->format(&decoder->code, &spelling);
}
