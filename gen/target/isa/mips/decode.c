/* From MIPS's bit fields and a rule to the neutral instruction. */
#include <string.h>

#include "target/isa/mips/mips.h"

#define WORD 4

static uint32_t field(const MipsCode *code, unsigned at, unsigned width) {
    return code->word >> at & ((1U << width) - 1);
}

bool mips_read(const Arch *arch, const uint8_t *bytes, size_t size, uint64_t address,
               MipsCode *code) {
    *code = (MipsCode){.arch = arch, .address = address};
    if (size < WORD)
        return false;
    memcpy(&code->word, bytes, WORD);
    return (code->rule = mips_rule_find(code->word)) != NULL;
}

static unsigned float_size(const MipsCode *code) {
    return code->rule->size ? code->rule->size : 4U << field(code, 21, 1);
}

static Operand general(const MipsCode *code, unsigned at, unsigned size) {
    Register reg = arch_register_by_dwarf(code->arch, field(code, at, 5));
    return reg == NO_REGISTER ? operand_immediate(0, size) : operand_register(reg, size);
}

static Operand floating(unsigned number, unsigned size) {
    Operand operand = operand_register(MIPS_F + number / 2, size);
    operand.offset = size == WORD ? number % 2 * WORD : 0;
    return operand;
}

static Operand memory(const MipsCode *code, bool is_indexed) {
    Operand operand = operand_memory(general(code, 21, WORD).reg,
                                     is_indexed ? 0 : (int16_t)code->word, code->rule->size);
    operand.index = is_indexed ? general(code, 16, WORD).reg : NO_REGISTER;
    return operand;
}

static int64_t constant(const MipsCode *code, char letter) {
    uint32_t slot = (uint32_t)code->address + WORD;
    switch (letter) {
    case 'j':
        return (int16_t)code->word;
    case 'i':
        return field(code, 0, 16);
    case 'u':
        return (int32_t)(code->word << 16);
    case 'p':
        return slot + (uint32_t)((int16_t)code->word * WORD);
    case 'a':
        return (slot & 0xf0000000) | field(code, 0, 26) << 2;
    case '>':
        return field(code, 6, 5);
    case 'h':
        return field(code, 11, 5);
    case 'w':
        return field(code, 11, 5) + 1;
    case 'W':
        return (field(code, 11, 5) - field(code, 6, 5)) % 32 + 1;
    default:
        return 0;
    }
}

Operand mips_operand(const MipsCode *code, char letter) {
    static const uint8_t fields[] = {['d'] = 11, ['s'] = 21, ['t'] = 16, ['n'] = 16, ['D'] = 6,
                                     ['S'] = 11, ['T'] = 16, ['R'] = 21, ['B'] = 18, ['C'] = 8};
    if (strchr("dstn", letter))
        return general(code, fields[(int)letter], letter == 'n' ? code->rule->size : WORD);
    if (strchr("DSTR", letter))
        return floating(field(code, fields[(int)letter], 5), float_size(code));
    if (strchr("EF", letter))
        return floating(field(code, fields['D'], 5), letter == 'E' ? WORD : 2 * WORD);
    if (letter == 'U')
        return floating(field(code, fields['S'], 5) | 1, WORD);
    if (strchr("BC", letter))
        return operand_register(MIPS_FCC + field(code, fields[(int)letter], 3), WORD);
    if (strchr("rHL", letter))
        return operand_register(letter == 'r' ? MIPS_RA : letter == 'H' ? MIPS_HI : MIPS_LO, WORD);
    if (strchr("ox", letter))
        return memory(code, letter == 'x');
    return operand_immediate(constant(code, letter), WORD);
}

static void place_operands(const MipsCode *code, Instruction *out) {
    const MipsRule *rule = code->rule;
    for (const char *letter = rule->src; *letter; letter++)
        out->src[out->src_count++] = mips_operand(code, *letter);
    for (const char *letter = rule->dst; *letter; letter++) {
        Operand dst = mips_operand(code, *letter);
        if (dst.kind != OPERAND_IMMEDIATE)
            out->dst[out->dst_count++] = dst;
    }
    if (out->dst_count < strlen(rule->dst)) { /* the result goes to the zero register */
        out->operation = OP_OTHER;
        out->condition = CONDITION_NONE;
    }
    if (rule->operation == OP_JUMP && *rule->written == 'd')
        out->writes = register_bit(mips_operand(code, 'd').reg);
}

static void take_delay_slot(const MipsRule *rule, const uint8_t *bytes, size_t size,
                            Instruction *out) {
    static const uint8_t nop[WORD];
    out->has_delay_slot = true;
    out->unsupported = size < WORD + sizeof nop;
    if (out->unsupported)
        return;
    out->size += sizeof nop;
    if (memcmp(bytes + WORD, nop, sizeof nop) != 0)
        out->slot_order = rule->operation != OP_BRANCH ? SLOT_FIRST
                          : rule->is_likely            ? SLOT_IF_TAKEN
                                                       : SLOT_AFTER;
}

bool mips_decode(void *state, const uint8_t *bytes, size_t size, Instruction *instruction) {
    MipsCode code;
    if (!mips_read(state, bytes, size, instruction->address, &code))
        return false;
    const MipsRule *rule = code.rule;
    g_strlcpy(instruction->mnemonic, rule->name, sizeof instruction->mnemonic);
    g_strdelimit(instruction->mnemonic, "?", float_size(&code) == WORD ? 's' : 'd');
    instruction->size = WORD;
    instruction->operation = rule->operation;
    instruction->condition = rule->condition;
    instruction->number = rule->number;
    instruction->source_number = rule->source_number;
    place_operands(&code, instruction);
    if (g_str_equal(rule->name, "rdhwr")) {
        instruction->operation = OP_ADDRESS;
        instruction->src[instruction->src_count] = operand_memory(NO_REGISTER, 0, WORD);
        instruction->src[instruction->src_count++].thread_local = true;
    }
    instruction_recognize_copy(instruction);
    instruction->compares = instruction->condition != CONDITION_NONE;
    instruction->is_page = strchr(rule->written, 'u') && instruction->dst_count;
    instruction->leaves_leftovers = g_str_equal(rule->name, "lwl");
    if (rule->operation == OP_SYSCALL) {
        instruction_use_syscall_abi(instruction, code.arch, &code.arch->syscall);
        instruction->writes |= register_bit(kernel_mips.failed);
    } else if (rule->operation != OP_TRAP && operation_is(rule->operation, TRAIT_TRANSFERS)) {
        take_delay_slot(rule, bytes, size, instruction);
    }
    return true;
}
