/* Loads and stores, as the shadow sees them. */
#pragma once

#include "analysis/shadow/shadow.h"

/* How some bytes are reached. */
typedef struct {
    uint64_t address;
    ProvenanceTag pointer; /* the tag of the address */
    bool is_direct;        /* at a constant offset from the stack or frame pointer */
    bool is_stray;         /* the access leaves its pointer's object, or that object is gone */
} MemoryReference;

/* The shadow value of up to 16 bytes. It leaves no trace, so it also serves for looking. */
void memory_load(const Shadow *shadow, const MemoryReference *reference, unsigned size,
                 ShadowValue *meta);

void memory_store(Shadow *shadow, const MemoryReference *reference, unsigned size,
                  const ShadowValue *meta);

/* Stores of any length: of defined bytes, and of those at `source`. */
void memory_fill(Shadow *shadow, const MemoryReference *reference, uint64_t size,
                 ProvenanceTag tag);
void memory_copy(Shadow *shadow, const MemoryReference *reference, uint64_t size, uint64_t source);

void memory_set_purpose(Shadow *shadow, uint64_t address, unsigned size, CellPurpose purpose,
                        unsigned note);

/* A stray write does no damage to the part that lies within its own object. */
void memory_mend(Shadow *shadow, Range object);

/* Gives a word in memory another tag. */
void memory_retag(Shadow *shadow, uint64_t address, ProvenanceTag tag);

/* The tag for an address of which nothing is known but its value. */
ProvenanceTag memory_tag_by_value(const Shadow *shadow, uint64_t value);

/* After a load: a slot in the red zone comes into use when it is read, too. */
void memory_note_read(Shadow *shadow, const MemoryReference *reference, uint64_t size);

/* Whether the running call has popped this byte. It is still there, and may be read back. */
bool memory_was_just_popped(const Shadow *shadow, uint64_t address);

/* Remembers an access for the snapshots that follow. */
void memory_touch(Shadow *shadow, uint64_t address, uint64_t size);
