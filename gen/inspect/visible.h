/* Which variables a reader of C sees in a memory, and in what order. */
#pragma once

#include "inspect/memory.h"

/* MemoryObject: those of a frame that are declared and in scope, or the globals if it is NULL. */
GPtrArray *memory_variables(const Memory *memory, const MemoryFrame *frame);

/* Whether the steps being shown wrote any of these slots, or with `counts_reads` read one. */
bool slots_are_touched(const Memory *memory, IndexRange slots, bool counts_reads);
