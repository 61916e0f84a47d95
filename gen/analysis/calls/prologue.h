/* How the running function builds its frame and takes it down: saved registers, the frame pointer,
 * the canary, and moves of the stack pointer. Roles come from these deeds, not from a pattern. */
#pragma once

#include "analysis/shadow/memory.h"

/* After a store through the frame's own address. `source` may be NULL. */
void prologue_note_store(Shadow *shadow, const MemoryReference *reference, unsigned size,
                         const Operand *source, bool was_live);

/* After a step that changed the stack pointer, or may have changed the frame pointer. */
void prologue_move_sp(Shadow *shadow, uint64_t old_sp);
void prologue_note_frame_pointer(Shadow *shadow);

/* The function has begun its work, so its frame is as it will stay. */
void prologue_finish(Shadow *shadow);
