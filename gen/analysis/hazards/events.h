/* For the panel's titles, until they are worded elsewhere. */
#pragma once

#include "base/text.h"
#include "inspect/place.h"
#include "wording/phrases.h"

static inline char *event_bytes(const Shadow *shadow, uint64_t count) {
    g_autofree char *number = text_count(count);
    return phrase_fill(shadow->analysis->templates,
                       count == 1 ? PHRASE_NOUN_BYTE : PHRASE_NOUN_BYTES, "count", number, NULL);
}
