#include "wording/phrases.h"

const char *phrase_name(PhraseId id) {
    static const char *const names[] = {
        NULL,
#define PHRASE(id, name) name,
#include "phrase_list.h"
#undef PHRASE
    };
    return names[id];
}

char *phrase_fill(const Templates *templates, PhraseId id, ...) {
    GString *text = g_string_new(NULL);
    va_list pairs;
    va_start(pairs, id);
    phrase_append(text, templates, id, pairs);
    va_end(pairs);
    return g_string_free(text, FALSE);
}
