#include "layout/tex_fonts.h"

/* Nothing here may need the text companion fonts, which a small TeX has only as bitmaps. */
static const struct {
    const char *sign, *commands;
    bool is_wide; /* more than a column of code */
} signs[] = {
    {"←", "$\\leftarrow$", true},
    {"→", "$\\rightarrow$", true},
    {"↑", "$\\uparrow$", false},
    {"↓", "$\\downarrow$", false},
    {"×", "$\\times$", false},
    {"÷", "$\\div$", false},
    {"≤", "$\\le$", false},
    {"≥", "$\\ge$", false},
    {"≠", "$\\ne$", false},
    {"·", "$\\cdot$", false},
    {"−", "$-$", false},
    {"±", "$\\pm$", false},
    {"²", "$^2$", false},
    {"³", "$^3$", false},
    {"°", "$^\\circ$", false},
    {"µ", "$\\mu$", false},
    {"π", "$\\pi$", false},
    {"«", "$\\ll$", true},
    {"»", "$\\gg$", true},
    {"—", "\\textemdash", true},
    {"–", "\\textendash", false},
    {"…", "\\dots", true},
    {"‘", "`", false},
    {"’", "'", false},
    {"“", "``", false},
    {"”", "''", false},
    {"¿", "\\textquestiondown", false},
    {"¡", "\\textexclamdown", false},
    {"ß", "\\ss", false},
    {"æ", "\\ae", false},
    {"Æ", "\\AE", true},
    {"œ", "\\oe", false},
    {"Œ", "\\OE", true},
    {"ø", "\\o", false},
    {"Ø", "\\O", false},
    {"ł", "\\l", false},
    {"Ł", "\\L", false},
    {"ı", "\\i", false},
    {"\u00a0", "~", false},
};

static const struct {
    gunichar mark;
    char command;
    bool is_in_typewriter; /* which has other characters in the places of two accents */
} accents[] = {
    {0x300, '`', true}, {0x301, '\'', true}, {0x302, '^', true},  {0x303, '~', true},
    {0x304, '=', true}, {0x306, 'u', true},  {0x307, '.', false}, {0x308, '"', true},
    {0x30a, 'r', true}, {0x30b, 'H', false}, {0x30c, 'v', true},  {0x327, 'c', true},
};

static void append_commands(GString *out, const char *commands, bool needs_column, bool is_wide) {
    if (!needs_column)
        g_string_append_printf(out, "{%s}", commands);
    else if (is_wide)
        g_string_append_printf(out, "\\makebox[.5em]{\\sffamily\\scalebox{.6}[1]{%s}}", commands);
    else
        g_string_append_printf(out, "\\makebox[.5em]{\\sffamily %s}", commands);
}

static bool append_accented(GString *out, gunichar character, bool in_code) {
    gunichar letter = 0, mark = 0;
    if (!g_unichar_decompose(character, &letter, &mark) || letter > 'z' ||
        !g_ascii_isalpha((char)letter))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(accents); i++) {
        if (accents[i].mark != mark)
            continue;
        bool loses_dot = letter == 'i' || letter == 'j';
        g_autofree char *commands =
            g_strdup_printf("\\%c{%s%c}", accents[i].command, loses_dot ? "\\" : "", (char)letter);
        append_commands(out, commands, in_code && !accents[i].is_in_typewriter, false);
        return true;
    }
    return false;
}

bool tex_fonts_append(GString *out, gunichar character, bool in_code) {
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (g_utf8_get_char(signs[i].sign) == character) {
            append_commands(out, signs[i].commands, in_code, signs[i].is_wide);
            return true;
        }
    }
    return append_accented(out, character, in_code);
}

char *tex_fonts_spell(const char *text, AsciiMode mode) {
    g_autofree char *joined = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    g_autoptr(GString) unused = g_string_new(NULL);
    GString *out = g_string_new(NULL);
    for (const char *at = joined; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character < 0x80 || tex_fonts_append(g_string_truncate(unused, 0), character, false)) {
            g_string_append_unichar(out, character);
            continue;
        }
        g_autofree char *alone = g_strndup(at, g_utf8_next_char(at) - at);
        g_autofree char *spelled = ascii_from_utf8(alone, mode);
        g_string_append(out, spelled);
    }
    return g_string_free(out, FALSE);
}

const char *label_spell(Pool *pool, const ViewOptions *view, const char *text) {
    if ((!view->ascii && !view->tex_fonts) || g_str_is_ascii(text))
        return text;
    return pool_take(pool, view->ascii ? ascii_from_utf8(text, ASCII_LABEL)
                                       : tex_fonts_spell(text, ASCII_VERBATIM));
}
