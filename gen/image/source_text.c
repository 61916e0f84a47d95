#include "image/source_text.h"

#include <string.h>

char *source_line_text(SourceLine at) {
    if (!at.source || at.source->language != LANGUAGE_C || !at.line)
        return NULL;
    const char *start = at.source->text;
    for (unsigned line = 1; line < at.line && *start; line++) {
        start += strcspn(start, "\n");
        start += *start == '\n';
    }
    return g_strndup(start, strcspn(start, "\n"));
}

bool source_line_matches(SourceLine at, const char *pattern) {
    g_autofree char *text = source_line_text(at);
    return text && g_regex_match_simple(pattern, text, 0, 0);
}
