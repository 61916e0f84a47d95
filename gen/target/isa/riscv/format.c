/* RISC-V as text, the way textbooks print it: ABI register names and pseudo-instructions. */
#include <inttypes.h>

#include "target/isa/riscv/riscv.h"

#define DYNAMIC_ROUNDING 7 /* the usual mode, which is left unsaid */

static const char *register_name(const RiscvCode *code, Register reg) {
    return reg == NO_REGISTER ? "zero" : code->arch->registers[reg].name;
}

static char *fence_set(unsigned bits) {
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < 4; i++)
        if (bits & 8 >> i)
            g_string_append_c(text, "iorw"[i]);
    return g_string_free(text->len ? text : g_string_append(text, "0"), false);
}

static char *control_register(unsigned number) {
    static const char *const names[] = {"0x0", "fflags", "frm", "fcsr"};
    return number < G_N_ELEMENTS(names) ? g_strdup(names[number]) : g_strdup_printf("0x%x", number);
}

/* NULL for one that is left unsaid. */
static char *operand_text(const RiscvCode *code, char letter, const Spelling *spelling) {
    static const char *const modes[DYNAMIC_ROUNDING + 1] = {"rne", "rtz", "rdn", "rup", "rmm"};
    Operand operand = riscv_operand(code, letter);
    const char *name = register_name(code, operand.reg);
    switch (letter) {
    case 'm':
        return g_strdup(modes[riscv_field(code->word, 12, 3)]);
    case 'P':
    case 'Q':
        return fence_set(riscv_field(code->word, letter == 'P' ? 24 : 20, 4));
    case 'E':
        return control_register(code->word >> 20);
    case 'p':
    case 'a':
        return spelling_address(spelling, (uint64_t)operand.value);
    case 'u':
        return g_strdup_printf("0x%x", code->word >> 12);
    case 'j':
    case '>':
    case 'Z':
        return g_strdup_printf("%" PRId64, operand.value);
    case 'A':
        return g_strdup_printf("(%s)", name);
    default:
        return operand.kind == OPERAND_MEMORY || operand.value
                   ? g_strdup_printf("%" PRId64 "(%s)", operand.value, name)
                   : g_strdup(name);
    }
}

char *riscv_format(void *state, const Instruction *instruction, const Spelling *spelling) {
    RiscvCode code;
    if (!riscv_read(state, instruction->bytes, instruction->size, instruction->address, &code))
        return g_strdup("(bad)");
    GString *text = g_string_new(instruction->mnemonic);
    for (const char *letter = code.rule->written; *letter; letter++) {
        g_autofree char *operand = operand_text(&code, *letter, spelling);
        if (operand)
            g_string_append_printf(text, "%s%s", letter == code.rule->written ? " " : ", ",
                                   operand);
    }
    return g_string_free(text, false);
}
