/* MIPS as text, the way textbooks print it: `$sp`, `li` and `move`. */
#include <inttypes.h>
#include <string.h>

#include "target/isa/mips/mips.h"

static const char *register_name(const MipsCode *code, Register reg) {
    return reg == NO_REGISTER ? "$zero" : code->arch->registers[reg].name;
}

/* NULL for one that is left unsaid. */
static char *operand_text(const MipsCode *code, char letter, const Spelling *spelling) {
    Operand operand = mips_operand(code, letter);
    const char *name = register_name(code, operand.reg);
    if (strchr("pa", letter))
        return spelling_address(spelling, (uint64_t)operand.value);
    if (strchr("ui", letter))
        return g_strdup_printf("0x%x", code->word & UINT16_MAX);
    if (strchr("j>wWh", letter))
        return g_strdup_printf("%s%" PRId64, letter == 'h' ? "$" : "", operand.value);
    if (letter == 'o')
        return g_strdup_printf("%" PRId64 "(%s)", operand.value, name);
    if (letter == 'x')
        return g_strdup_printf("%s(%s)", register_name(code, operand.index), name);
    if (operand.reg == MIPS_FCC && code->rule->operation != OP_SELECT)
        return NULL;
    return g_strdup(operand.offset ? code->arch->registers[operand.reg].second_byte : name);
}

char *mips_format(void *state, const Instruction *instruction, const Spelling *spelling) {
    MipsCode code;
    if (!mips_read(state, instruction->bytes, instruction->size, instruction->address, &code))
        return g_strdup("(bad)");
    GString *text = g_string_new(instruction->mnemonic);
    const char *separator = " ";
    for (const char *letter = code.rule->written; *letter; letter++) {
        g_autofree char *operand = operand_text(&code, *letter, spelling);
        if (!operand)
            continue;
        g_string_append_printf(text, "%s%s", separator, operand);
        separator = ", ";
    }
    if (instruction->has_delay_slot && !instruction->unsupported &&
        instruction->slot_order == SLOT_NONE)
        g_string_append(text, "; nop");
    return g_string_free(text, false);
}
