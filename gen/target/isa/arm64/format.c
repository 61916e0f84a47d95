/* A64 as text: Capstone's, respelled as objdump prints it. */
#include <inttypes.h>

#include "target/isa/arm64/arm64.h"

/* Capstone 4 leaves some constants as `movz`, `movn` or `orr` with the zero register. */
static bool is_constant_move(const char *name, GStrv operands, uint64_t *value) {
    unsigned count = g_strv_length(operands);
    if (word_in("mov movz movn", name) && count >= 2 && operands[1][0] == '#') {
        *value = g_ascii_strtoull(operands[1] + 1, NULL, 0);
        *value <<= count == 3 ? g_ascii_strtoull(strchr(operands[2], '#') + 1, NULL, 0) : 0;
        *value = g_str_equal(name, "movn") ? ~*value : *value;
        return true;
    }
    if (!g_str_equal(name, "orr") || count != 3 || !word_in("wzr xzr", operands[1]) ||
        operands[2][0] != '#')
        return false;
    *value = g_ascii_strtoull(operands[2] + 1, NULL, 0);
    return true;
}

/* Capstone 4 knows these only as numbered hints. NULL if it is none of them. */
static const char *hint_name(const char *name, GStrv *operands) {
    static const struct {
        unsigned number;
        const char *name, *operand;
    } hints[] = {{0x07, "xpaclri", ""}, {0x18, "paciaz", ""}, {0x19, "paciasp", ""},
                 {0x1b, "pacibsp", ""}, {0x1c, "autiaz", ""}, {0x1d, "autiasp", ""},
                 {0x1f, "autibsp", ""}, {0x20, "bti", ""},    {0x22, "bti", "c"},
                 {0x24, "bti", "j"},    {0x26, "bti", "jc"}};
    for (size_t i = 0; i < G_N_ELEMENTS(hints) && g_str_equal(name, "hint"); i++) {
        if (g_ascii_strtoull(**operands + 1, NULL, 0) != hints[i].number)
            continue;
        g_strfreev(*operands);
        *operands = disassembly_split(hints[i].operand);
        return hints[i].name;
    }
    return NULL;
}

char *arm64_split(const Disassembly *code, GStrv *operands) {
    const char *name = code->raw->mnemonic;
    uint64_t value;
    *operands = disassembly_split(code->raw->op_str);
    const char *hint = hint_name(name, operands);
    if (hint)
        return g_strdup(hint);
    if (is_constant_move(name, *operands, &value)) {
        g_autofree char *text = g_strdup_printf("%s, #0x%" PRIx64, **operands,
                                                ***operands == 'w' ? (uint32_t)value : value);
        g_strfreev(*operands);
        *operands = disassembly_split(text);
        name = "mov";
    } else if (word_in("sshll ushll sshll2 ushll2", name) && g_str_equal((*operands)[2], "#0")) {
        g_clear_pointer(&(*operands)[2], g_free);
        return g_strdup_printf("%cxtl%s", name[0], name + strlen("sshll"));
    }
    return g_strdup(g_str_equal(name, "ins")    ? "mov"
                    : g_str_equal(name, "b.hs") ? "b.cs"
                    : g_str_equal(name, "b.lo") ? "b.cc"
                                                : name);
}

/* Offsets, lanes, shift counts and bit positions are decimal; other constants are hexadecimal. */
static void append_operand(GString *text, const char *name, const char *operand) {
    const char *hash = strchr(operand, '#'), *lane = strstr(operand, "[0x");
    if (lane) {
        g_string_append_printf(text, "%.*s[%u]", (int)(lane - operand), operand,
                               (unsigned)g_ascii_strtoull(lane + 1, NULL, 0));
        return;
    }
    if (!hash) {
        g_string_append(text, g_str_equal(operand, "hs")   ? "cs"
                              : g_str_equal(operand, "lo") ? "cc"
                                                           : operand);
        return;
    }
    g_string_append_len(text, operand, hash + 1 - operand);
    char *rest;
    uint64_t value = g_ascii_strtoull(hash + 1, &rest, 0);
    if (*rest == '.') {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, "%.8g", g_ascii_strtod(hash + 1, NULL));
        g_string_append_printf(text, "%s%s", digits, strchr(digits, '.') ? "" : ".0");
    } else if (hash == operand &&
               word_in("mov movk movi mvni add adds sub subs cmp cmn ccmp ccmn fccmp fccmpe and "
                       "ands orr eor bic tst svc brk hlt hint",
                       name)) {
        g_string_append_printf(text, "0x%" PRIx64 "%s", value, rest);
    } else {
        g_string_append_printf(text, "%" PRId64 "%s", (int64_t)value, rest);
    }
}

static bool ends_with_address(const char *name, GStrv operands) {
    return g_str_has_prefix(name, "b.") || word_in("b bl cbz cbnz tbz tbnz adr adrp", name) ||
           (word_in("ldr ldrsw", name) && operands[1][0] == '#');
}

char *arm64_format(void *state, const Instruction *instruction, const Spelling *spelling) {
    Disassembly *code = state;
    if (!disassembly_read(code, instruction->bytes, instruction->size, instruction->address))
        return g_strdup("(bad)");
    g_auto(GStrv) operands = NULL;
    g_autofree char *name = arm64_split(code, &operands);
    /* Whatever lies at the start of a page is not what `adrp` is after. */
    const Spelling *names = g_str_equal(name, "adrp") ? &(Spelling){0} : spelling;
    GString *text = g_string_new(name);
    for (char **operand = operands; *operand; operand++) {
        g_string_append(text, operand == operands ? " " : ", ");
        if (!operand[1] && ends_with_address(name, operands)) {
            g_autofree char *address =
                spelling_address(names, g_ascii_strtoull(*operand + (**operand == '#'), NULL, 0));
            g_string_append(text, address);
        } else {
            append_operand(text, name, *operand);
        }
    }
    return g_string_free(text, false);
}
