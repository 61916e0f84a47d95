/* Holders: the variable from which unoptimized code has just loaded a value. It is found by going
 * back over the statement's instructions, so only a check that already suspects a bug should ask.
 */
#pragma once

#include "analysis/calls/library_call.h"

typedef struct {
    EventSubject subject;
    const Type *type; /* a scalar's; NULL if there is no holder */
} Holder;

/* Of one of the running instruction's sources. */
Holder holder_of_operand(Shadow *shadow, const Operand *source);

/* Of the pointer that a memory operand's address is computed from. */
Holder holder_of_address(Shadow *shadow, const Operand *memory);

Holder holder_of_argument(Shadow *shadow, const LibraryArgument *argument);

/* Gives an event its holder, and as its origin the step that put the value there. */
void holder_blame(Shadow *shadow, const Holder *holder, Event *event);

/* The last instruction before this one, by address, that writes a register or calls. NULL if its
 * function has none. */
const Instruction *instruction_writing(const Image *image, const Instruction *before, Register reg);
