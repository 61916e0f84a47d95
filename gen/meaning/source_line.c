#include "meaning/source_line.h"

#include <string.h>

bool source_line_matches(SourceLine at, const char *pattern) {
    if (!at.source || at.source->language != LANGUAGE_C || !at.line)
        return false;
    const char *start = at.source->text;
    for (unsigned line = 1; line < at.line && *start; line++) {
        start += strcspn(start, "\n");
        start += *start == '\n';
    }
    g_autofree char *text = g_strndup(start, strcspn(start, "\n"));
    return g_regex_match_simple(pattern, text, 0, 0);
}
