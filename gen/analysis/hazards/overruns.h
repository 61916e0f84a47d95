/* An overrun: what a buffer overflow wrote on the stack, by one library call or by a loop. They are
 * kept so that a word which is later popped or returned to can be traced to its place in one. */
#pragma once

#include "analysis/shadow/memory.h"

typedef struct {
    EventSubject buffer; /* SUBJECT_NONE without debug information */
    const char *library; /* that wrote it, or NULL */
    uint64_t origin;     /* where its offsets count from: the buffer, or the first byte written */
    Range written;
    StepNumber first, last;
} Overrun;

/* For a write that leaves its object, or a library's that changes a return address. */
void overruns_note(Shadow *shadow, const MemoryReference *reference, uint64_t size);

/* The overrun that last wrote some of these bytes, or NULL. `range` shrinks to those that it did.
 */
const Overrun *overrun_holding(const Shadow *shadow, Range *range);
