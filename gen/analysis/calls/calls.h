/* Calls: where frames begin and end. A frame is made by a call or an entry, replaced by a tail
 * call, and ended by a return or by a jump past it. */
#pragma once

#include "analysis/shadow/shadow.h"

/* Around the cursor's applying an instruction. */
void calls_before_step(Shadow *shadow);
void calls_after_step(Shadow *shadow, uint64_t old_sp);

void calls_store_return_address(Shadow *shadow);

/* Makes the stack pointer known as a pointer into the running frame. */
void calls_point_sp_at_top(Shadow *shadow);

/* Each makes the running frame, from the registers as they are. */
void calls_push(Shadow *shadow, const Function *function, uint64_t cfa);
void calls_push_library(Shadow *shadow, const char *name, uint64_t cfa);

/* A frame for code that is reached with none, as through a smashed return address. */
void calls_push_stray(Shadow *shadow);

/* After a return that did not lead to the caller: ends the frames that it passed over, and begins
 * one for the function that it led into, unless that is running already. */
void calls_land_astray(Shadow *shadow);

/* Ends the running frame, whose bytes from `sp` up to `limit` become stale. */
void calls_pop(Shadow *shadow, uint64_t sp, uint64_t limit);

/* Records that a frame's call has ended. */
void calls_note_end(Shadow *shadow, const Frame *frame);

/* Takes bytes of the running frame off the stack. */
void calls_release(Shadow *shadow, Range range);

/* Ends the running frame's use of the red zone, as any call does. */
void calls_give_up_red_zone(Shadow *shadow);

/* Counts the step towards the run's deepest stack and its function's largest frame. */
void calls_measure(Shadow *shadow);
