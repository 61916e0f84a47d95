/* Which lines of a LaTeX page are code, and where a line's comment starts. */
#include <string.h>

#include "page/formats.h"

#define VERBATIM_OPENING                                                                           \
    "\\\\begin\\s*\\{((?:semi|[BL])?[Vv]erbatim|lstlisting|minted|alltt|comment|filecontents)(\\*" \
    "?)\\}"
#define IS_IN_C "language\\s*=\\s*\\{?(?:\\[\\w+\\])?[Cc]\\}?\\s*[],]|\\{[Cc]\\}\\s*$"

/* Past a command's first character, or past the whole of a \verb|...|. */
static const char *skip_command(const char *at) {
    const char *name = at + 1;
    size_t length = strspn(name, G_CSET_a_2_z);
    bool is_verbatim = (length == strlen("verb") && g_str_has_prefix(name, "verb")) ||
                       (length == strlen("lstinline") && g_str_has_prefix(name, "lstinline"));
    const char *opening = name + length + (name[length] == '*');
    const char *closing =
        is_verbatim && *opening ? strchr(opening + 1, *opening == '{' ? '}' : *opening) : NULL;
    return closing ? closing + 1 : name + (*name != '\0');
}

const char *line_tex_comment(const char *text) {
    while (*(text += strcspn(text, "%\\")) == '\\')
        text = skip_command(text);
    return *text ? text : NULL;
}

/* The command that ends the environment which a line opens, or NULL. */
static char *closing_of(const GRegex *opening, const char *text, bool *is_c) {
    for (const char *at = text; *(at += strcspn(at, "%\\")) == '\\'; at = skip_command(at)) {
        g_autoptr(GMatchInfo) match = NULL;
        if (at[1] != 'b' || !g_regex_match(opening, at, 0, &match))
            continue;
        g_autofree char *name = g_match_info_expand_references(match, "\\1\\2", NULL);
        g_autofree char *closing = g_strdup_printf("\\end{%s}", name);
        *is_c = g_regex_match_simple(IS_IN_C, at, G_REGEX_RAW, 0);
        return strstr(at, closing) ? NULL : g_steal_pointer(&closing);
    }
    return NULL;
}

void tex_find_code(Lines *lines) {
    g_autoptr(GRegex) opening =
        g_regex_new(VERBATIM_OPENING, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    for (unsigned i = 0; i < lines->count; i++) {
        Line *first = &lines->at[i];
        bool is_c = false;
        g_autofree char *closing = closing_of(opening, first->text, &is_c);
        if (!closing)
            continue;
        GString *code = g_string_new(NULL);
        first->kind = LINE_FENCE_OPENING;
        for (i++; i < lines->count && !strstr(lines->at[i].text, closing); i++) {
            lines->at[i].kind = LINE_FENCED;
            g_string_append_printf(code, "%s\n", lines->at[i].text);
        }
        if (i < lines->count)
            lines->at[i].kind = LINE_FENCE_CLOSING;
        first->c_source = g_string_free(code, !is_c);
    }
}
