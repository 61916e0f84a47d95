/* Values as text. */
#pragma once

#include "inspect/sample.h"
#include "inspect/text_path.h"

typedef struct {
    const Shadow *shadow;
    const Frame *frame; /* whose point of view names are given from; may be NULL */
    bool hex;
    unsigned longest_literal; /* in characters, of a string that a pointer is named by */
    GArray *names;            /* if set, it gains each answer of pointer_text */
} Viewer;

Viewer viewer_of(const Shadow *shadow, const Frame *frame);

/* The whole sample as this type, which may be NULL. NULL if it has no value. */
char *value_text(const Viewer *viewer, const Sample *sample, const Type *type);

/* A bit-field, where the sample starts at its first byte plus `at`. */
char *value_of_field(const Viewer *viewer, const Sample *sample, uint64_t at, const Member *field);

/* `size` bytes as a string if they read as one, and otherwise as a list. */
char *value_of_bytes(const Viewer *viewer, const Sample *sample, uint64_t size);

/* What an address points to. `pointee` may be NULL. */
char *pointer_text(const Viewer *viewer, uint64_t address, ProvenanceTag tag, const Type *pointee);

/* What a pointer is called changes with the calls that are running and the blocks that are freed. A
 * list of the answers given tells whether text that holds them is still true. */
GArray *pointer_names_new(void);
bool pointer_names_hold(const Shadow *shadow, const Frame *frame, const GArray *names);

/* The shortest decimal that reads back as the same float of 4, 8, 10 or 16 bytes. */
char *float_text(Bits bits, unsigned size);

/* An x87 register that holds a float or a double. */
char *float_text_narrowed(Bits x87, unsigned size);
