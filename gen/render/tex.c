#include "render/tex.h"

#include <string.h>

#include "base/text.h"
#include "layout/tex_fonts.h"

enum {
    TAB = 4,
    LONGEST_WORD = 24,   /* of code, after which a line may break */
    LONGEST_LINE = 2000, /* in bytes; TeX reads a line into a buffer of a fixed size */
};

/* Commands, characters that babel makes active, and those that join others in a ligature. */
#define SPECIAL_IN_CODE "\\{}$&#^_~%<>|\"!?;:"
#define DOUBLING "-,"

/* The text fonts have something else in the places of these. */
#define TYPEWRITTEN_IN_WORDS "\\{}$&#^_~%<>|\"`"

static void append_code_character(GString *out, const char *at) {
    if (*at == ' ')
        g_string_append(out, "\\ ");
    else if (*at == '\'' || *at == '`') /* only this font has them upright */
        g_string_append_printf(out, "{\\usefont{OT1}{cmtt}{m}{n}\\symbol{%d}}",
                               *at == '`' ? 18 : 13);
    else if (strchr(SPECIAL_IN_CODE, *at) || (strchr(DOUBLING, *at) && at[1] == *at))
        g_string_append_printf(out, "\\symbol{%d}", *at);
    else
        g_string_append_c(out, *at);
}

static void append_word_character(GString *out, const char *at) {
    if (strchr(TYPEWRITTEN_IN_WORDS, *at)) {
        append_code_character(g_string_append(out, "{\\ttfamily"), at);
        g_string_append_c(out, '}');
        return;
    }
    g_string_append_c(out, *at);
    if (strchr(DOUBLING "'", *at) && at[1] == *at)
        g_string_append(out, "\\relax{}");
}

static void append_text(GString *out, const char *text, bool is_code) {
    g_autofree char *printable = text_printable(text);
    g_autofree char *spelled = tex_fonts_spell(printable, is_code ? ASCII_VERBATIM : ASCII_PROSE);
    size_t line_start = out->len;
    unsigned word = 0;
    for (const char *at = spelled; *at; at = g_utf8_next_char(at)) {
        if (out->len - line_start > LONGEST_LINE && *at != ' ')
            line_start = g_string_append(out, "%\n")->len;
        word = *at == ' ' ? 0 : word + 1;
        if (is_code && word > LONGEST_WORD && word % (LONGEST_WORD / 2) == 1)
            g_string_append(out, "\\allowbreak{}");
        if (!g_ascii_isprint(*at))
            tex_fonts_append(out, g_utf8_get_char(at), is_code);
        else
            (is_code ? append_code_character : append_word_character)(out, at);
    }
}

void tex_append_words(GString *out, const char *text) {
    append_text(out, text, false);
}

void tex_append_code(GString *out, const char *text) {
    append_text(out, text, true);
}

char *tex_plain_line(const char *line) {
    g_auto(GStrv) pieces = g_strsplit(line, "\t", -1);
    GString *out = g_string_new(NULL);
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *printable = text_printable(*piece);
        g_autofree char *spelled = tex_fonts_spell(printable, ASCII_VERBATIM);
        g_string_append(out, spelled);
        if (piece[1])
            text_append_spaces(out, TAB - text_width(spelled) % TAB);
    }
    return g_strchomp(g_string_free(out, FALSE));
}

void tex_append_code_block(GString *out, const char *text) {
    g_string_append(out, "\\begin{flushleft}\\small\\ttfamily\\setlength\\parskip{0pt}\n");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && (**line || line[1]); line++) {
        g_autofree char *plain = tex_plain_line(*line);
        tex_append_code(g_string_append(out, "\\mbox{}"), plain);
        g_string_append(out, "\\par\n");
    }
    g_string_append(out, "\\end{flushleft}\n");
}
