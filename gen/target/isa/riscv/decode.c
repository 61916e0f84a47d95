/* From RISC-V's bit fields and a rule to the neutral instruction. */
#include "target/isa/riscv/riscv.h"

#define LAST_FLOAT_CONTROL 3 /* fflags, frm and fcsr come first among the control registers */

unsigned riscv_read(const Arch *arch, const uint8_t *bytes, size_t size, uint64_t address,
                    RiscvCode *code) {
    unsigned length = size && (bytes[0] & 3) == 3 ? 4 : 2;
    *code = (RiscvCode){.arch = arch, .address = address};
    if (size < length)
        return 0;
    memcpy(&code->word, bytes, length);
    if (length == 2)
        code->word = riscv_expand(code->word, arch->word == 8);
    code->rule = riscv_rule_find(code->word, arch->word == 8);
    return code->rule ? length : 0;
}

/* 0 if it reaches no memory. */
static unsigned access_size(const RiscvCode *code) {
    return strpbrk(code->rule->written, "oqA") ? 1U << riscv_field(code->word, 12, 2) : 0;
}

static unsigned general_size(const RiscvCode *code) {
    bool is_sized_by_access = strpbrk(code->rule->written, "qA");
    return code->rule->traits & RISCV_NARROW ? 4
           : is_sized_by_access              ? access_size(code)
                                             : code->arch->word;
}

static unsigned float_size(const RiscvCode *code) {
    return access_size(code) ? access_size(code) : 4U << riscv_field(code->word, 25, 1);
}

static Register register_at(const RiscvCode *code, unsigned at, unsigned first) {
    return arch_register_by_dwarf(code->arch, first + riscv_field(code->word, at, 5));
}

static Operand general(const RiscvCode *code, unsigned at, unsigned size) {
    Register reg = register_at(code, at, 0);
    return reg == NO_REGISTER ? operand_immediate(0, size) : operand_register(reg, size);
}

static Operand relative(const RiscvCode *code, int64_t distance) {
    unsigned word = code->arch->word;
    return operand_immediate((int64_t)bits_truncate(code->address + distance, word), word);
}

static int32_t branch_distance(uint32_t word) {
    return riscv_signed(riscv_field(word, 31, 1) << 12 | riscv_field(word, 7, 1) << 11 |
                            riscv_field(word, 25, 6) << 5 | riscv_field(word, 8, 4) << 1,
                        13);
}

static int32_t jump_distance(uint32_t word) {
    return riscv_signed(riscv_field(word, 31, 1) << 20 | (word & 0xff000) |
                            riscv_field(word, 20, 1) << 11 | riscv_field(word, 21, 10) << 1,
                        21);
}

static Operand other_operand(const RiscvCode *code, char letter) {
    uint32_t word = code->word;
    int32_t constant = (int32_t)word >> 20, upper = (int32_t)(word & 0xfffff000);
    Register base = register_at(code, 15, 0);
    Operand target = general(code, 15, code->arch->word);
    switch (letter) {
    case 'o':
    case 'A':
        return operand_memory(base, letter == 'o' ? constant : 0, access_size(code));
    case 'q':
        return operand_memory(base, (constant & ~31) | (int32_t)riscv_field(word, 7, 5),
                              access_size(code));
    case 'J':
        target.value = constant;
        return target;
    case 'p':
        return relative(code, branch_distance(word));
    case 'a':
        return relative(code, jump_distance(word));
    case 'U':
        return relative(code, upper);
    case 'u':
        return operand_immediate(upper, general_size(code));
    case 'j':
        return operand_immediate(constant, general_size(code));
    case '>':
        return operand_immediate(constant & 63, general_size(code));
    case 'Z':
        return operand_immediate(riscv_field(word, 15, 5), general_size(code));
    default:
        return operand_immediate(0, general_size(code));
    }
}

Operand riscv_operand(const RiscvCode *code, char letter) {
    static const char letters[] = "dstrDSTR";
    static const unsigned fields[] = {7, 15, 20, 27};
    const char *place = strchr(letters, letter);
    if (place && g_ascii_islower(letter))
        return general(code, fields[place - letters], general_size(code));
    if (place)
        return operand_register(register_at(code, fields[(place - letters) % 4], FIRST_FLOAT),
                                float_size(code));
    if (letter == 'O')
        return operand_register(register_at(code, 15, FIRST_FLOAT), float_size(code) == 4 ? 8 : 4);
    if (letter == 'b' || letter == 'w')
        return general(code, 15, letter == 'b' ? 1 : 4);
    return other_operand(code, letter);
}

static void spell_mnemonic(const RiscvCode *code, Instruction *out) {
    static const char *const orderings[] = {"", ".rl", ".aq", ".aqrl"};
    g_strlcpy(out->mnemonic, code->rule->name, sizeof out->mnemonic);
    char *blank = strpbrk(out->mnemonic, "?%");
    if (blank && *blank == '?') {
        *blank = float_size(code) == 4 ? 's' : 'd';
    } else if (blank) {
        *blank = access_size(code) == 4 ? 'w' : 'd';
        g_strlcat(out->mnemonic, orderings[riscv_field(code->word, 25, 2)], sizeof out->mnemonic);
    }
}

static void place_operands(const RiscvCode *code, Instruction *out) {
    const RiscvRule *rule = code->rule;
    for (const char *letter = rule->src; *letter; letter++)
        out->src[out->src_count++] = riscv_operand(code, *letter);
    for (const char *letter = rule->dst; *letter; letter++) {
        Operand dst = riscv_operand(code, *letter);
        dst.extends_sign = *letter == 'd' && dst.size < code->arch->word;
        if (dst.kind != OPERAND_IMMEDIATE)
            out->dst[out->dst_count++] = dst;
    }
    if (out->dst_count < strlen(rule->dst)) { /* the result goes to the zero register */
        out->operation = OP_OTHER;
        out->condition = CONDITION_NONE;
    }
    if (rule->operation == OP_JUMP)
        out->writes = register_bit(register_at(code, 7, 0));
}

bool riscv_decode(void *state, const uint8_t *bytes, size_t size, Instruction *instruction) {
    RiscvCode code;
    if (!(instruction->size = riscv_read(state, bytes, size, instruction->address, &code)))
        return false;
    const RiscvRule *rule = code.rule;
    spell_mnemonic(&code, instruction);
    instruction->operation = rule->operation;
    instruction->condition = rule->condition;
    instruction->number = rule->number;
    instruction->source_number = rule->source_number;
    place_operands(&code, instruction);
    instruction_recognize_copy(instruction);
    if (rule->operation == OP_SYSCALL)
        instruction_use_syscall_abi(instruction, code.arch, &code.arch->syscall);
    instruction->compares = instruction->condition != CONDITION_NONE;
    instruction->is_page = strchr(rule->written, 'u') && instruction->dst_count;
    instruction->unsupported = rule->traits & RISCV_UNSUPPORTED;
    instruction->privileged = rule->traits & RISCV_PRIVILEGED ||
                              (strchr(rule->written, 'E') && code.word >> 20 > LAST_FLOAT_CONTROL);
    return true;
}
