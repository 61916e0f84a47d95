#include "layout/ascii.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static const struct {
    const char *sign, *spelling;
} signs[] = {
    {"←", "<-"}, {"»", ">"},  {"→", "->"}, {"—", "-"},  {"–", "-"},  {"−", "-"}, {"…", "..."},
    {"×", "x"},  {"÷", "/"},  {"≤", "<="}, {"≥", ">="}, {"≠", "!="}, {"·", "."}, {"‘", "'"},
    {"’", "'"},  {"“", "\""}, {"”", "\""}, {"─", "-"},  {"│", "|"},  {"┌", "+"}, {"┐", "+"},
    {"└", "+"},  {"┘", "+"},  {"├", "+"},  {"┤", "+"},
};

static bool append_sign(GString *out, const char *at) {
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (strncmp(at, signs[i].sign, strlen(signs[i].sign)) == 0) {
            g_string_append(out, signs[i].spelling);
            return true;
        }
    }
    return false;
}

static bool append_plain_letter(GString *out, const char *at) {
    g_autofree char *letter = g_utf8_substring(at, 0, 1);
    g_autofree char *plain = g_str_to_ascii(letter, "C");
    if (!g_ascii_isalpha(*plain))
        return false;
    g_string_append(out, plain);
    return true;
}

char *ascii_from_utf8(const char *text, AsciiMode mode) {
    GString *out = g_string_sized_new(strlen(text));
    bool in_code = false, in_string = false;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if ((unsigned char)*at < 0x80) {
            bool is_quote = *at == '"' && (at == text || at[-1] != '\\');
            in_code = *at != '\n' && in_code != (*at == '`');
            in_string = (in_code || mode == ASCII_LABEL) && in_string != is_quote;
            g_string_append_c(out, *at);
        } else if ((mode == ASCII_VERBATIM || in_string || !append_sign(out, at)) &&
                   (mode != ASCII_PROSE || in_code || !append_plain_letter(out, at))) {
            gunichar character = g_utf8_get_char(at);
            g_string_append_printf(out, character > 0xffff ? "\\U%08x" : "\\u%04x", character);
        }
    }
    return g_string_free(out, FALSE);
}
