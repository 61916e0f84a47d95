#include "image/source_text.h"

#include <string.h>

const char *source_line_start(SourceLine at) {
    if (!at.source || at.source->language != LANGUAGE_C || !at.line)
        return NULL;
    const char *start = at.source->text;
    for (unsigned line = 1; line < at.line && *start; line++) {
        start = strchrnul(start, '\n');
        start += *start == '\n';
    }
    return *start ? start : NULL;
}

char *source_line_text(SourceLine at) {
    const char *start = source_line_start(at);
    return start ? g_strndup(start, strcspn(start, "\n")) : NULL;
}

bool source_line_matches(SourceLine at, const char *pattern) {
    g_autofree char *text = source_line_text(at);
    return text && g_regex_match_simple(pattern, text, 0, 0);
}

const char *source_skip_token(const char *at) {
    if (*at == '"' || *at == '\'') {
        const char *end = at + 1;
        while (*end && *end != *at)
            end += end[0] == '\\' && end[1] ? 2 : 1;
        return end + (*end != '\0');
    }
    if (g_str_has_prefix(at, "//"))
        return strchrnul(at, '\n');
    if (g_str_has_prefix(at, "/*"))
        return strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, '\0');
    if (!strchr("([{", *at))
        return at + 1;
    for (at++; *at && !strchr(")]}", *at);)
        at = source_skip_token(at);
    return at + (*at != '\0');
}

const char *source_skip_blanks(const char *at) {
    return at + strspn(at, " \t\n");
}

GArray *source_arguments(const char *bracket) {
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(SourceSpan));
    for (const char *at = bracket; at == bracket || *at == ',';) {
        SourceSpan span = {source_skip_blanks(at + 1), NULL};
        for (at = span.end = span.start; *at && !strchr(",)", *at);) {
            span.end = source_skip_token(at);
            at = source_skip_blanks(span.end);
        }
        g_array_append_val(spans, span);
    }
    return spans;
}
