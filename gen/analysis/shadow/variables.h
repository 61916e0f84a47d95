/* A frame's variables: where the debug information puts each one now. */
#pragma once

#include "analysis/shadow/shadow.h"
#include "image/location.h"

/* Enough of a call's frame, running or not, to find its fixed slots. `site` may be NULL. */
void frame_recall(const Shadow *shadow, uint32_t call, const InstructionSite *site, Frame *frame);

/* The address whose scopes and locations apply to the frame, or 0 if that is unknown. */
uint64_t frame_pc(const Shadow *shadow, const Frame *frame);

/* Whether control is within the variable's block. */
bool variable_in_scope(const Shadow *shadow, const Frame *frame, const Variable *variable);

/* `index` is into Function.variables. */
void variable_locate(const Shadow *shadow, const Frame *frame, unsigned index, Location *location);

/* In the first pass, notes the running function's fixed slots, so that their locations need not be
 * evaluated at every look. */
void variables_learn_slots(Shadow *shadow);

/* A register as the frame knows it. */
bool frame_register(const Shadow *shadow, const Frame *frame, Register reg, Bits *value);

/* Appends a LocatedObject for everything that the frame's variables have in memory. */
void variables_place(const Shadow *shadow, const Frame *frame, GArray *located);

/* The one that holds an address, preferring those in scope. */
bool variables_find(const Shadow *shadow, const Frame *frame, uint64_t address,
                    LocatedObject *located);

/* Before a step in another block: a slot that two blocks share forgets what it held, and so does a
 * variable that is declared without a value, on each pass of a loop. */
void variables_change_scope(Shadow *shadow);
