/* Arguments, at the moment of a call. */
#pragma once

#include "analysis/shadow/shadow.h"

/* Ties the pointers among a call's arguments to their objects, and learns which instructions put
 * arguments on the stack. `callee` is NULL for a library's, and `layout` if it has no type. */
void arguments_pass(Shadow *shadow, const Function *callee, const CallLayout *layout, uint64_t cfa);

/* The running function read its caller's stack here, so that must be an argument. */
void arguments_note_read(Shadow *shadow, uint64_t address);

/* The value and shadow value of a scalar argument. */
uint64_t argument_read(const Shadow *shadow, const Passed *passed, uint64_t cfa, ShadowValue *meta);
