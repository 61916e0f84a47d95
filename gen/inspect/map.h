/* An address map: the running process's memory at one step, as the example's objects with the
 * permissions of their pages. It has no words in it; view/map.h draws it. */
#pragma once

#include "inspect/path.h"
#include "trace/permissions.h"
#include "wording/phrases.h"

typedef enum {
    IN_CODE,
    IN_CONSTANTS,
    IN_GLOBALS,
    IN_HEAP,
    IN_MAPPING, /* that the example asked the kernel for */
    IN_STACK,
    IN_LIBRARIES,
    IN_ARGUMENTS,
} MapRegion;

/* It is called by its path, its literal text or its phrase, whichever it has first. */
typedef struct {
    MapRegion region;
    unsigned thread;      /* whose stack it is on */
    unsigned permissions; /* MAY_READ and the like; 0 for the libraries, whose parts differ */
    Range range;          /* may be empty */
    bool is_withheld;     /* its address depends on the C library, and only gives it its order */
    const Path *path;
    const char *literal;
    PhraseId phrase;
    uint64_t count; /* for that phrase */
} MapEntry;

struct Replay;

/* MapEntry, from the highest address down. What they refer to is made in the pool. */
GArray *map_read(const struct Replay *replay, Pool *pool);
