/* The operands of an instruction as they are written, read from its text. */
#include "target/isa/arm/arm.h"

static int64_t number_of(const char *text) {
    return (int32_t)g_ascii_strtoll(text + 1, NULL, 0);
}

/* A float has the precision of the instruction's first operand. */
static Operand constant_of(const char *text, unsigned size) {
    union {
        double wide;
        float narrow;
        int64_t bits;
    } number = {0};
    if (!strchr(text, '.'))
        number.bits = number_of(text);
    else if (size == sizeof(float))
        number.narrow = (float)g_ascii_strtod(text + 1, NULL);
    else
        number.wide = g_ascii_strtod(text + 1, NULL);
    return operand_immediate(bits_signed((uint64_t)number.bits, size), size);
}

static Adjust shift_of(const char *text) {
    return g_str_has_prefix(text, "lsl ")   ? ADJUST_SHIFT_LEFT
           : g_str_has_prefix(text, "lsr ") ? ADJUST_SHIFT_RIGHT
           : g_str_has_prefix(text, "asr ") ? ADJUST_SHIFT_RIGHT_SIGNED
           : g_str_has_prefix(text, "ror ") ? ADJUST_ROTATE_RIGHT
                                            : ADJUST_NONE;
}

/* A `d` register may name one of its halves by number. */
static Operand register_of(const Arch *arch, const char *text, uint64_t pc, ArmOperands *operands) {
    Operand operand = operand_immediate(0, ARM_WORD);
    g_autofree char *name = g_strndup(text, strcspn(text, "!["));
    operands->has_other |= !arch_register_parse(arch, name, &operand);
    const char *half = strchr(text, '[');
    if (half && operand.size == sizeof(double) && strchr("01", half[1]))
        return operand_register(ARM_S + 2 * (operand.reg - ARM_D) + (half[1] == '1'), ARM_WORD);
    return operand.reg == ARM_PC ? operand_immediate((int64_t)pc, ARM_WORD) : operand;
}

static GStrv split_inside(const char *text) {
    g_autofree char *inside = g_strndup(text + 1, strcspn(text + 1, "]}"));
    return disassembly_split(inside);
}

static void read_list(const Arch *arch, const char *text, uint64_t pc, ArmOperands *operands) {
    g_auto(GStrv) names = split_inside(text);
    operands->has_other |= g_strv_length(names) > MOST_OPERANDS || strchr(text, '^');
    for (char **name = names; *name && !operands->has_other; name++) {
        operands->lists_pc = g_str_equal(*name, "pc");
        operands->list[operands->list_count++] = register_of(arch, *name, pc, operands);
    }
}

static void read_memory(const Arch *arch, const char *text, uint64_t pc, ArmOperands *operands) {
    g_auto(GStrv) parts = split_inside(text);
    Operand base = register_of(arch, parts[0], pc, operands), *memory = &operands->memory;
    *memory = operand_memory(base.reg, base.value, 0);
    operands->writes_back = g_str_has_suffix(text, "!");
    if (!parts[1])
        return;
    if (*parts[1] == '#') {
        operands->step = number_of(parts[1]);
        memory->value = (memory->value & -ARM_WORD) + operands->step; /* a literal pool's is even */
        return;
    }
    bool subtracts = *parts[1] == '-';
    memory->index = register_of(arch, parts[1] + subtracts, pc, operands).reg;
    operands->step_register = memory->index;
    if (parts[2]) {
        memory->adjust = shift_of(parts[2]);
        memory->amount = memory->adjust ? number_of(strchr(parts[2], '#')) : 0;
        operands->has_other |= !memory->adjust || (subtracts && !operand_scales_index(memory));
    }
    memory->adjust = subtracts ? ADJUST_SUBTRACT : memory->adjust;
}

/* What follows the brackets moves the base after the access. */
static void read_step(const Arch *arch, const char *text, uint64_t pc, ArmOperands *operands) {
    operands->writes_back = true;
    if (*text == '#')
        operands->step = number_of(text);
    else if (!shift_of(text))
        operands->step_register = register_of(arch, text + (*text == '-'), pc, operands).reg;
}

static void read_plain(const Arch *arch, const char *text, uint64_t pc, ArmOperands *operands) {
    Operand *next = &operands->at[operands->count];
    Adjust shift = shift_of(text);
    const char *amount = shift ? text + strlen("lsl ") : text;
    operands->writes_back |= g_str_has_suffix(text, "!");
    if (shift && *amount == '#') {
        next[-1].adjust = shift;
        next[-1].amount = number_of(amount);
    } else if (g_str_equal(text, "rrx")) {
        operands->shifts_oddly = true;
    } else {
        operands->shifts_oddly |= shift != ADJUST_NONE;
        *next = *text == '#' ? constant_of(text, MAX(operands->at[0].size, ARM_WORD))
                             : register_of(arch, amount, pc, operands);
        operands->count++;
    }
}

void arm_operands_read(const Arch *arch, GStrv texts, uint64_t pc, ArmOperands *operands) {
    *operands =
        (ArmOperands){.sets_pc = g_strcmp0(*texts, "pc") == 0, .step_register = NO_REGISTER};
    for (char **text = texts; *text && operands->count < G_N_ELEMENTS(operands->at); text++) {
        if (operands->memory.kind != OPERAND_NONE)
            read_step(arch, *text, pc, operands);
        else if (**text == '{')
            read_list(arch, *text, pc, operands);
        else if (**text == '[')
            read_memory(arch, *text, pc, operands);
        else
            read_plain(arch, *text, pc, operands);
    }
}
