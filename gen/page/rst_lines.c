/* Which lines of a reStructuredText page are code. What is indented under a comment counts too. */
#include <string.h>

#include "base/text.h"
#include "page/formats.h"

#define DIRECTIVE "^\\.\\.[ \t]+([\\w:.+-]+?) ?::(?:[ \t]+(\\S*)|$)"
#define CODE_DIRECTIVES "code code-block sourcecode"
#define OTHER_LITERAL_DIRECTIVES "raw parsed-literal math doctest testcode testoutput graphviz"

enum { TAB = 8 };

static size_t indent_of(const char *text) {
    return strspn(text, " \t");
}

static unsigned column_at(const char *text, size_t offset) {
    unsigned column = 0;
    for (size_t i = 0; i < offset; i++)
        column += text[i] == '\t' ? TAB - column % TAB : 1;
    return column;
}

bool line_is_indented_under(const Line *line, const Line *above) {
    return line->text[indent_of(line->text)] &&
           column_at(line->text, indent_of(line->text)) >
               column_at(above->text, line_margin(above->text));
}

static bool opens_code(const GRegex *directive, const Line *line, bool *is_c) {
    g_autofree char *text = g_strchomp(g_strdup(line->text + line_margin(line->text)));
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(directive, text, 0, &match))
        return g_str_has_suffix(text, "::") || g_str_has_prefix(text, ".. ") ||
               (g_str_equal(text, "..") && line[1].text[indent_of(line[1].text)]);
    g_autofree char *written = g_match_info_fetch(match, 1);
    g_autofree char *name = g_ascii_strdown(written, -1);
    g_autofree char *language = g_match_info_fetch(match, 2);
    *is_c = word_in(CODE_DIRECTIVES, name) && language && g_ascii_strcasecmp(language, "c") == 0;
    return word_in(CODE_DIRECTIVES " " OTHER_LITERAL_DIRECTIVES, name);
}

/* The source starts after the directive's options, and the line before it is its opening. */
static void keep_c_source(Line *opening, const Line *end) {
    while (opening + 1 < end && strchr(":", opening[1].text[indent_of(opening[1].text)]))
        opening++;
    size_t shared = SIZE_MAX;
    for (const Line *line = opening + 1; line < end; line++)
        if (line->text[indent_of(line->text)])
            shared = MIN(shared, indent_of(line->text));
    GString *code = g_string_new(NULL);
    for (const Line *line = opening + 1; line < end; line++)
        g_string_append_printf(code, "%s\n", line->text + MIN(shared, indent_of(line->text)));
    opening->c_source = g_string_free(code, FALSE);
}

void rst_find_code(Lines *lines) {
    g_autoptr(GRegex) directive = g_regex_new(DIRECTIVE, G_REGEX_RAW, 0, NULL);
    for (unsigned i = 0; i + 1 < lines->count; i++) {
        Line *opening = &lines->at[i];
        bool is_c = false;
        if (!opens_code(directive, opening, &is_c))
            continue;
        for (unsigned next = i + 1; next < lines->count; next++) {
            Line *line = &lines->at[next];
            if (line_is_indented_under(line, opening))
                lines->at[i = next].kind = LINE_FENCED;
            else if (line->text[indent_of(line->text)])
                break;
        }
        if (is_c)
            keep_c_source(opening, &lines->at[i] + 1);
    }
}
