/* A sample: the first bytes of a value, with what may be said of each. */
#pragma once

#include "stack/shadow.h"

#define SAMPLE_BYTES 96U

typedef struct {
    unsigned size;
    uint8_t bytes[SAMPLE_BYTES];
    uint8_t defined[SAMPLE_BYTES]; /* a bit for each bit */
    Tag tags[SAMPLE_BYTES];
} Sample;

/* The steps whose writes count, for bytes that are no longer live. */
typedef struct {
    StepNumber born, died;
} Lifetime;

/* `past` is NULL for live memory. */
void sample_memory(const Shadow *shadow, Range range, const Lifetime *past, Sample *sample);

/* These put bytes at `at` in a sample, which starts out zeroed. */
void sample_put_register(const Shadow *shadow, Register reg, unsigned offset, unsigned size,
                         unsigned at, Sample *sample);
void sample_put_bytes(const void *bytes, uint64_t size, unsigned at, Sample *sample);

/* Whether a byte holds something that was written for it. */
bool byte_is_written(const Shadow *shadow, uint64_t address, const Lifetime *past);

bool sample_is_defined(const Sample *sample, uint64_t at, uint64_t size);
bool sample_is_blank(const Sample *sample, uint64_t at, uint64_t size);
Bits sample_bits(const Sample *sample, uint64_t at, unsigned size);

/* The tag of these bytes, taken as one number. */
Tag sample_tag(const Sample *sample, uint64_t at, unsigned size);
