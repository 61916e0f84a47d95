/* Reading samples as values. Outside inspect/, use an Inspector or a Memory. */
#pragma once

#include "inspect/sample.h"
#include "inspect/value.h"

typedef struct {
    const Shadow *shadow;
    const Frame *frame; /* from whose point of view pointers are named; may be NULL */
    Pool *pool;
    bool hex;
} ValueReader;

/* The whole sample as this type, which may be NULL. */
Value read_value(const ValueReader *reader, const Sample *sample, const Type *type);

/* A bit-field whose first byte is at `at` in the sample. */
Value read_field(const ValueReader *reader, const Sample *sample, uint64_t at, const Member *field);

/* `size` bytes as a string if they read as one, and otherwise as a list. */
Value read_bytes(const ValueReader *reader, const Sample *sample, uint64_t size);

/* What an address points to. `target` is the type that it is meant for, or NULL. */
Pointee read_pointee(const ValueReader *reader, uint64_t address, ProvenanceTag tag,
                     const Type *target);
