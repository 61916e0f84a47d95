/* Events are recorded here, and their sentences get their nouns. All text is CommonMark. */
#pragma once

#include "analysis/shadow/memory.h"
#include "inspect/place.h"

/* Counts an event at this step, and says whether it should be given its text. */
bool event_begin(Shadow *shadow, EventKind kind);

/* Adds it, from a phrase of the `event` group and name and value pairs. */
void event_add(Shadow *shadow, EventKind kind, const char *phrase, ...) G_GNUC_NULL_TERMINATED;

/* Who writes: "`strcpy`", or "This instruction". */
char *event_actor(const Shadow *shadow);

char *event_bytes(const Shadow *shadow, uint64_t count);
char *event_function(const Shadow *shadow, const char *name); /* `name` may be NULL */
char *event_register(const Shadow *shadow, Register reg);

/* The smallest part of an object that holds a range, with its function if that is not running. */
char *event_object(const Shadow *shadow, const LocatedObject *located, Range range);

/* What a range holds, but for the part within `spared`: "`x` and the return address". NULL if it
 * holds nothing with a name. */
char *event_victims(const Shadow *shadow, Range range, Range spared);
