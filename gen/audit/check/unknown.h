/* What a page's own code cannot tell. A listing starts with arguments that the emulator made up and
 * the page may choose freely, so nothing that is computed from them can be judged. */
#pragma once

#include "trace/trace.h"

typedef struct {
    const Arch *arch;
    RegisterSet registers;
    GHashTable *now, *ever; /* sets of four-byte cells of memory */
    Range callers;          /* the stack above the first frame */
} Unknowns;

Unknowns *unknowns_new(const Trace *trace, uint64_t entry_stack_pointer);
void unknowns_free(Unknowns *unknowns);

/* False if where the step goes depends on an unknown. */
bool unknowns_follow(Unknowns *unknowns, const Record *record);

/* Whether the address holds an unknown at any step followed. */
bool unknowns_touch(const Unknowns *unknowns, uint64_t address);
