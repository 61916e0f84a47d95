/* Hazards: the checks behind every event. One false alarm costs more than a missed one, so each
 * check is silent unless it is sure. docs/diagrams.md lists what goes unnoticed. */
#pragma once

#include "analysis/shadow/memory.h"

/* An instruction's outcome depends on this value, in the way that `cause` names. */
void hazards_check_use(Shadow *shadow, const ShadowValue *meta, EventCause cause);

/* A library function's does. `number` is the argument's, or 0 for a string's characters. */
void hazards_check_library_use(Shadow *shadow, const ShadowValue *meta, const char *function,
                               unsigned number);

/* Each sets `is_stray` if the pointer dangles or the bytes lie outside its object. */
void hazards_check_access(Shadow *shadow, MemoryReference *reference, uint64_t size, bool is_write);
void hazards_check_given(Shadow *shadow, MemoryReference *reference);
void hazards_check_library_write(Shadow *shadow, MemoryReference *reference, uint64_t size);

typedef enum {
    OVERWRITE_ORDINARY,
    OVERWRITE_HARMLESS, /* it puts back what a return address holds, as a memory fence does */
} Overwrite;

/* Before a write, for return addresses and canaries. */
Overwrite hazards_check_overwrite(Shadow *shadow, const MemoryReference *reference, uint64_t size);

/* `callee` may be NULL. */
void hazards_check_alignment(Shadow *shadow, uint64_t sp, const char *callee, bool is_library);
void hazards_report_tail_call(Shadow *shadow, const char *callee);

void hazards_check_return(Shadow *shadow);
void hazards_check_ending(Shadow *shadow);
