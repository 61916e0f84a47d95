#include "target/isa/arm64/operands.h"

Condition arm64_condition(const char *name) {
    static const char *const names[] = {
        [CONDITION_EQUAL] = "eq",    [CONDITION_NOT_EQUAL] = "ne",
        [CONDITION_LESS] = "lt",     [CONDITION_LESS_EQUAL] = "le",
        [CONDITION_GREATER] = "gt",  [CONDITION_GREATER_EQUAL] = "ge",
        [CONDITION_BELOW] = "lo cc", [CONDITION_BELOW_EQUAL] = "ls",
        [CONDITION_ABOVE] = "hi",    [CONDITION_ABOVE_EQUAL] = "hs cs",
        [CONDITION_NEGATIVE] = "mi", [CONDITION_NOT_NEGATIVE] = "pl",
        [CONDITION_OVERFLOW] = "vs", [CONDITION_NO_OVERFLOW] = "vc",
    };
    for (Condition each = 0; each < G_N_ELEMENTS(names); each++)
        if (names[each] && word_in(names[each], name))
            return each;
    return CONDITION_NONE;
}

static int64_t number_in(const char *text) {
    const char *hash = strchr(text, '#');
    return hash ? (int64_t)g_ascii_strtoull(hash + 1, NULL, 0) : 0;
}

static unsigned letter_size(char letter) {
    return letter == 'b'                    ? 1
           : letter == 'h'                  ? 2
           : letter == 's' || letter == 'w' ? 4
           : letter == 'q'                  ? 16
                                            : 8;
}

/* "w0", "xzr", "v1.4s" or "v1.s[2]". */
static bool read_register(const Arch *arch, const char *text, Arm64Operands *all, Operand *out) {
    g_autofree char *name = g_strndup(text, strcspn(text, ".,]}"));
    if (word_in("wzr xzr", name)) {
        *out = operand_immediate(0, letter_size(name[0]));
        return true;
    }
    if (!arch_register_parse(arch, name, out))
        return false;
    all->has_vector |= arch->registers[out->reg].bank == BANK_VECTOR;
    if (text[strlen(name)] != '.')
        return true;
    char *letter;
    unsigned lanes = g_ascii_strtoull(text + strlen(name) + 1, &letter, 10);
    unsigned lane_size = letter_size(*letter);
    const char *lane = strchr(letter, '[');
    out->size = MAX(lanes, 1) * lane_size;
    out->offset = lane ? g_ascii_strtoull(lane + 1, NULL, 0) * out->size : 0;
    out->clears = !lane;
    all->is_packed |= lanes > 0;
    all->lane_size = all->lane_size ? all->lane_size : lane_size;
    return true;
}

/* "lsl #2" or "sxtw #2". */
static bool read_adjustment(const char *text, Operand *operand) {
    static const struct {
        const char *prefix;
        Adjust adjust;
    } kinds[] = {{"lsl ", ADJUST_SHIFT_LEFT},   {"lsr ", ADJUST_SHIFT_RIGHT},
                 {"ror ", ADJUST_ROTATE_RIGHT}, {"asr ", ADJUST_SHIFT_RIGHT_SIGNED},
                 {"uxt", ADJUST_ZERO_EXTEND},   {"sxt", ADJUST_SIGN_EXTEND},
                 {"msl ", ADJUST_SHIFT_LEFT}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!g_str_has_prefix(text, kinds[i].prefix))
            continue;
        operand->adjust = kinds[i].adjust;
        operand->amount = number_in(text);
        operand->adjust_size = text[3] == ' ' ? 0 : letter_size(text[3]);
        return true;
    }
    return false;
}

/* "[sp, #-16]!" or "[x0, w1, sxtw #2]". */
static void read_memory(const Arch *arch, const char *text, Arm64Operands *all) {
    g_auto(GStrv) parts = g_strsplit(text + 1, ", ", 3);
    Operand part = operand_immediate(0, 0);
    read_register(arch, parts[0], all, &part);
    all->memory = operand_memory(part.reg, 0, 0);
    if (parts[1] && parts[1][0] == '#')
        all->memory.value = number_in(parts[1]);
    else if (parts[1] && read_register(arch, parts[1], all, &part))
        all->memory.index = part.reg;
    if (parts[1] && parts[2])
        read_adjustment(parts[2], &all->memory);
    all->writes_back = g_str_has_suffix(text, "!");
    all->step = all->writes_back ? all->memory.value : 0;
}

/* "{v0.16b, v1.16b}" or "{v0.s}[1]". */
static void read_list(const Arch *arch, const char *text, Arm64Operands *all) {
    for (const char *at = text; (at = strchr(at, 'v')); at++) {
        Operand member = operand_immediate(0, 0);
        read_register(arch, at, all, &member);
        if (!all->list)
            all->at[all->count++] = member;
        all->list |= register_bit(member.reg);
    }
}

static Operand read_constant(const char *text, unsigned size) {
    if (!strchr(text, '.'))
        return operand_immediate(bits_signed(number_in(text), size == 4 ? 4 : 8), size);
    union {
        double wide;
        float narrow;
        int64_t wide_bits;
        int32_t narrow_bits;
    } number = {.wide = g_ascii_strtod(text + 1, NULL)};
    if (size == 4)
        number.narrow = (float)number.wide;
    return operand_immediate(size == 4 ? number.narrow_bits : number.wide_bits, size);
}

static void read_operand(const Arch *arch, const char *text, Arm64Operands *all) {
    Operand *next = &all->at[all->count];
    if (text[0] == '[') {
        read_memory(arch, text, all);
    } else if (all->memory.kind == OPERAND_MEMORY) {
        all->writes_back = true;
        all->step = number_in(text);
        Operand by;
        all->step_register = read_register(arch, text, all, &by) ? by.reg : NO_REGISTER;
    } else if (text[0] == '{') {
        read_list(arch, text, all);
    } else if (text[0] == '#' || g_ascii_isdigit(text[0])) {
        g_autofree char *constant = g_strconcat("#", text + (text[0] == '#'), NULL);
        *next = read_constant(constant, all->count ? all->at[0].size : arch->word);
        all->count++;
    } else if (arm64_condition(text) || word_in("al nv", text)) {
        all->condition = arm64_condition(text);
    } else if (!all->count || !read_adjustment(text, next - 1)) {
        all->has_other |= !read_register(arch, text, all, next);
        next->clears |= !strchr(text, '.');
        all->count++;
    }
}

void arm64_operands_read(const Arch *arch, GStrv texts, Arm64Operands *operands) {
    *operands = (Arm64Operands){.step_register = NO_REGISTER};
    for (char **text = texts; *text && operands->count < G_N_ELEMENTS(operands->at); text++)
        read_operand(arch, *text, operands);
}
