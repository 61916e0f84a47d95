/* ARM and Thumb as text: Capstone's, respelled as textbooks and objdump have it. */
#include <inttypes.h>

#include "target/isa/arm/arm.h"

#define LARGEST_DECIMAL 4095

void arm_text_clear(ArmText *text) {
    g_strfreev(text->operands);
}

/* `it` has a letter for each further instruction: `t` if its condition is the first's, else `e`. */
static void read_it(uint8_t bits, ArmText *text) {
    unsigned first = bits >> 4, length = g_strlcpy(text->mnemonic, "it", sizeof text->mnemonic);
    for (unsigned mask = bits & 0xf; mask & 7; mask = mask << 1 & 0xf)
        text->mnemonic[length++] = mask >> 3 == (first & 1) ? 't' : 'e';
    text->operands = disassembly_split(arm_condition_name(first));
    text->size = 2;
}

/* A constant that is not encoded in the usual way comes as a byte and its rotation. */
static void fold_rotation(ArmText *text) {
    unsigned count = g_strv_length(text->operands);
    if (count < 3 || *text->operands[count - 2] != '#' || *text->operands[count - 1] != '#' ||
        strstr(text->mnemonic, "bf"))
        return;
    char **last = &text->operands[count - 1];
    uint64_t byte = g_ascii_strtoull(last[-1] + 1, NULL, 0);
    unsigned rotation = g_ascii_strtoull(*last + 1, NULL, 0) % 32;
    g_clear_pointer(last, g_free);
    g_free(last[-1]);
    last[-1] = g_strdup_printf("#%" PRIu32, (uint32_t)((byte << 32 | byte) >> rotation));
}

static void respell(ArmText *text) {
    ArmMnemonic parts = arm_mnemonic_read(text->mnemonic);
    char *condition = text->mnemonic + strlen(parts.stem) + parts.has_s;
    if (g_strcmp0(text->operands[0], "apsr_nzcv") == 0)
        memcpy(text->operands[0], "APSR", strlen("APSR"));
    if (parts.condition == CONDITION_ABOVE_EQUAL || parts.condition == CONDITION_BELOW) {
        condition[0] = 'c';
        condition[1] = parts.condition == CONDITION_BELOW ? 'c' : 's';
    }
    if (g_str_equal(parts.stem, "str") && g_strcmp0(text->operands[1], "[sp, #-4]!") == 0) {
        g_autofree char *mnemonic = g_strconcat("push", condition, NULL);
        g_autofree char *list = g_strdup_printf("{%s}", text->operands[0]);
        g_strlcpy(text->mnemonic, mnemonic, sizeof text->mnemonic);
        g_strfreev(text->operands);
        text->operands = disassembly_split(list);
    }
    fold_rotation(text);
}

bool arm_text_read(const ArmDecoder *decoder, const Instruction *where, const uint8_t *bytes,
                   size_t size, ArmText *text) {
    Disassembly *code = decoder->code[where->mode];
    if (where->mode && size >= 2 && bytes[1] == 0xbf && bytes[0] & 0xf) {
        read_it(bytes[0], text);
        return true;
    }
    if (!disassembly_read(code, bytes, size, where->address))
        return false;
    g_strlcpy(text->mnemonic, code->raw->mnemonic, sizeof text->mnemonic);
    text->operands = disassembly_split(code->raw->op_str);
    text->size = code->raw->size;
    respell(text);
    return true;
}

/* Returns where the number ends. */
static const char *append_number(GString *text, const char *digits) {
    char *rest;
    int64_t value = g_ascii_strtoll(digits, &rest, 0);
    if (*rest == '.') {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(number, sizeof number, "%.8g", g_ascii_strtod(digits, &rest));
        g_string_append_printf(text, "%s%s", number, strchr(number, '.') ? "" : ".0");
    } else if (ABS(value) <= LARGEST_DECIMAL) {
        g_string_append_printf(text, "%" PRId64, value);
    } else {
        g_string_append_printf(text, "0x%" PRIx32, (uint32_t)value);
    }
    return rest;
}

static void append_operand(GString *text, const Arch *arch, const char *at) {
    while (*at) {
        size_t length = MAX(strspn(at, G_CSET_a_2_z G_CSET_DIGITS), 1);
        g_autofree char *word = g_strndup(at, length);
        Operand reg;
        g_string_append(text, arch_register_parse(arch, word, &reg) ? arch->registers[reg.reg].name
                                                                    : word);
        at = *at == '#' ? append_number(text, at + 1) : at + length;
    }
}

char *arm_format(void *state, const Instruction *instruction, const Spelling *spelling) {
    const ArmDecoder *decoder = state;
    g_auto(ArmText) written = {0};
    if (!arm_text_read(decoder, instruction, instruction->bytes, instruction->size, &written))
        return g_strdup("(bad)");
    bool is_jump = word_in("b bl blx cbz cbnz", arm_mnemonic_read(written.mnemonic).stem);
    GString *text = g_string_new(instruction->mnemonic);
    for (char **operand = written.operands; *operand; operand++) {
        g_string_append(text, operand == written.operands ? " " : ", ");
        if (is_jump && **operand == '#') {
            g_autofree char *address =
                spelling_address(spelling, g_ascii_strtoull(*operand + 1, NULL, 0));
            g_string_append(text, address);
        } else {
            append_operand(text, decoder->code[0]->arch, *operand);
        }
    }
    return g_string_free(text, false);
}
