/* Objects: which C object an address or a pointer belongs to. */
#pragma once

#include "analysis/shadow/variables.h"

/* The variable or heap block that holds an address. Below the stack pointer, that is a variable of
 * the ended call that wrote there. */
bool place_find_object(const Shadow *shadow, uint64_t address, Placed *placed);

/* The object that a tag is tied to. */
bool place_of_tag(const Shadow *shadow, Tag tag, Placed *placed);

/* The object that a pointer points into, by its tag if it has one and else by its value. */
bool place_of_pointer(const Shadow *shadow, Tag tag, uint64_t value, Placed *placed);

Placed place_of_block(const Shadow *shadow, uint32_t index);
Placed place_of_global(const Variable *global);

/* The call in whose frame an address lies or last lay, or NO_CALL. */
uint32_t place_owner(const Shadow *shadow, uint64_t address);

/* Whether the stack at this address is popped, or was never in use. A variable that waits in the
 * red zone is neither. */
bool place_is_below_stack(const Shadow *shadow, uint64_t address);

/* Whether its call has ended or its block is freed. */
bool place_is_gone(const Shadow *shadow, const Placed *placed);

/* Assembly has no variables, but an author can name a slot at any one store to it. NULL if none
 * has. `call` may be NO_CALL. */
const char *place_slot_name(const Shadow *shadow, uint32_t call, uint64_t address);
