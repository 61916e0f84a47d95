/* Provenance: which object a pointer came from.
 *
 * An address alone does not say: compilers form addresses that lie in one variable on the way to
 * another. So an address stays loose (TAG_FRAME, TAG_ADDRESS) until it must be a valid C pointer:
 * when it is passed to a function or, in unoptimized code, stored in a variable or indexed. */
#pragma once

#include "analysis/shadow/shadow.h"

/* A part of a sum. */
typedef struct {
    uint64_t value;
    ProvenanceTag tag;
    Register reg; /* NO_REGISTER for a constant, and for a part that is absent */
} AddressPart;

ProvenanceTag provenance_of_address(Shadow *shadow, AddressPart base, AddressPart index,
                                    AddressPart displacement);

/* Of the running instruction's result, from the shadow values of its sources. */
ProvenanceTag provenance_of_result(Shadow *shadow, const ShadowValue *sources);

/* The tag of an address made by adding a constant to the stack or frame pointer. */
ProvenanceTag provenance_anchor(const Shadow *shadow, uint64_t base, uint64_t address);

/* Ties a valid C pointer to its object, if that is certain. */
ProvenanceTag provenance_tie(Shadow *shadow, ProvenanceTag tag, uint64_t value);

/* Likewise for one that comes from a library with no tag. */
ProvenanceTag provenance_by_value(Shadow *shadow, uint64_t value);

/* gcc turns strcpy of a literal into a row of stores from one loose address, even at -O0. This
 * ties the address once those stores run off the end of their array. */
ProvenanceTag provenance_tie_copy(Shadow *shadow, ProvenanceTag tag, Range write);

/* After a pointer is stored. */
void provenance_note_store(Shadow *shadow, uint64_t address, ProvenanceTag tag,
                           const Operand *source);

/* In the first pass, a heap block takes the type of the first pointer that holds its start. */
void provenance_type_block(Shadow *shadow, ProvenanceTag tag, uint64_t value, const Type *pointer);

/* Optimized code may never store that pointer, so it is looked for when the block is written. */
void provenance_note_block_write(Shadow *shadow, ProvenanceTag tag);

/* The bytes of the object that a tag is tied to. False if it is tied to none. */
bool provenance_extent(const Shadow *shadow, ProvenanceTag tag, Range *range);
