/* What decoding and formatting share: Capstone's view of an instruction, made uniform. */
#include "target/isa/x86/x86.h"

static void *open_disassembly(const Arch *arch) {
    return disassembly_new(arch, CS_ARCH_X86, arch->word == 8 ? CS_MODE_64 : CS_MODE_32);
}

const InstructionSet x86_instruction_set = {
    .has_att_syntax = true,
    .atomics = "xchg",
    .fences = "mfence",
    .lock_prefix = 0xf0,
    .flags =
        {.carry = 1 << 0,
         .parity = 1 << 2,
         .zero = 1 << 6,
         .named = {{"ZF", 1 << 6}, {"SF", 1 << 7}, {"CF", 1 << 0}, {"OF", 1 << 11}, {"PF", 1 << 2}},
         .negative = 1 << 7,
         .overflow = 1 << 11,
         .carry_is_borrow = true},
    .open = open_disassembly,
    .close = disassembly_free,
    .decode = x86_decode,
    .format = x86_format,
};

bool x86_is_string(const cs_x86 *detail) {
    unsigned opcode = detail->opcode[0];
    return (opcode >= 0xa4 && opcode <= 0xa7) || (opcode >= 0xaa && opcode <= 0xaf);
}

bool x86_is_x87(const cs_x86 *detail) {
    return detail->opcode[0] >= 0xd8 && detail->opcode[0] <= 0xdf;
}

unsigned x86_x87_index(const Disassembly *code) {
    return code->raw->bytes[code->raw->size - 1] & 7;
}

bool x86_x87_is_reversed(const cs_x86 *detail) {
    return detail->opcode[0] == 0xdc || detail->opcode[0] == 0xde;
}

char *x86_name(const Disassembly *code) {
    static const char *const renamed[][2] = {
        {"fcompi", "fcomip"}, {"fucompi", "fucomip"}, {"sal", "shl"},    {"pushfq", "pushf"},
        {"pushfd", "pushf"},  {"popfq", "popf"},      {"popfd", "popf"}, {"pushal", "pusha"},
        {"popal", "popa"},    {"wait", "fwait"},      {"xlatb", "xlat"},
    };
    const cs_x86 *detail = &code->raw->detail->x86;
    const char *space = strrchr(code->raw->mnemonic, ' ');
    const char *name = space ? space + 1 : code->raw->mnemonic;
    if (x86_is_string(detail))
        return g_strndup(name, 4);
    if (g_str_equal(name, "movd") && (detail->rex & 8))
        name = "movq";
    for (size_t i = 0; i < G_N_ELEMENTS(renamed); i++)
        if (g_str_equal(name, renamed[i][0]))
            name = renamed[i][1];
    return g_strdup(name);
}

const char *x86_condition_family(const char *name, Condition *condition) {
    static const char *const families[] = {"jcc", "setcc", "cmovcc", "fcmovcc"};
    static const char *const suffixes[] = {
        [CONDITION_EQUAL] = "e",     [CONDITION_NOT_EQUAL] = "ne",
        [CONDITION_LESS] = "l",      [CONDITION_LESS_EQUAL] = "le",
        [CONDITION_GREATER] = "g",   [CONDITION_GREATER_EQUAL] = "ge",
        [CONDITION_BELOW] = "b",     [CONDITION_BELOW_EQUAL] = "be",
        [CONDITION_ABOVE] = "a nbe", [CONDITION_ABOVE_EQUAL] = "ae nb",
        [CONDITION_NEGATIVE] = "s",  [CONDITION_NOT_NEGATIVE] = "ns",
        [CONDITION_OVERFLOW] = "o",  [CONDITION_NO_OVERFLOW] = "no",
        [CONDITION_PARITY] = "p u",  [CONDITION_NO_PARITY] = "np nu",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        size_t stem = strlen(families[i]) - 2;
        if (strncmp(name, families[i], stem) != 0)
            continue;
        for (Condition each = 0; each < G_N_ELEMENTS(suffixes); each++)
            if (suffixes[each] && word_in(suffixes[each], name + stem)) {
                *condition = each;
                return families[i];
            }
    }
    return NULL;
}
