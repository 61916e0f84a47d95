/* Stacks: each has a chain of frames of its own. A thread's stack is one of the trace's. Any other
 * is a buffer of the example's into which the stack pointer has been moved, for as long as the
 * stack pointer or a frame is there.
 *
 * The running frame is the last on the stack that the stack pointer is on. If that has none yet,
 * the function that moved the stack pointer is still running, and is said to visit. */
#pragma once

#include "analysis/shadow/memory.h"

/* Keeps the registers with the stack, before a record that may leave it is applied. */
void stacks_keep_registers(Shadow *shadow);

/* After a record has set the stack pointer. Gives whether it is now on another stack, and then
 * changes `old_sp` to where it last stood on that one. */
bool stacks_follow(Shadow *shadow, uint64_t *old_sp);

/* The two halves of a switch of threads. One that has run before goes on where it was left. */
void stacks_put_thread_aside(Shadow *shadow);
void stacks_take_thread_up(Shadow *shadow, ThreadNumber thread);

/* Makes this the last frame of a stack, and finds the running frame again. `top` may be NULL. */
void stacks_set_top(Shadow *shadow, StackNumber stack, Frame *top);

/* The visit is over, and the visitor waits on its own stack. */
void stacks_end_visit(Shadow *shadow);

/* The running stack has been used down to this address. Gives it, or the stack's limit. */
uint64_t stacks_reach(Shadow *shadow, uint64_t address);

/* Ends the frames of any stack whose buffer lay in this memory, which is gone. */
void stacks_drop_within(Shadow *shadow, Range gone);

/* Before a write. One that prepares a buffer for a new start ends the frames that waited there. */
void stacks_note_write(Shadow *shadow, const MemoryReference *reference);

/* A shadow as it was when a waiting stack was left, to read that stack with. It borrows all that
 * it holds, and is neither advanced nor freed. */
void stacks_view(const Shadow *shadow, StackNumber stack, Shadow *view);
