/* A sample: the first bytes of a value, with what may be said of each. */
#pragma once

#include "analysis/shadow/shadow.h"

#define SAMPLE_BYTES 96U

typedef struct {
    unsigned size;
    uint64_t address; /* 0 unless it is of memory */
    uint8_t bytes[SAMPLE_BYTES];
    uint8_t defined[SAMPLE_BYTES]; /* a bit for each bit */
    ProvenanceTag tags[SAMPLE_BYTES];
} Sample;

/* The steps whose writes count, for bytes that are no longer live. */
typedef struct {
    StepNumber born, died;
} Lifetime;

/* `past` is NULL for live memory. */
void sample_memory(const Shadow *shadow, Range range, const Lifetime *past, Sample *sample);

/* Below the stack, it reads what was written for a frame that is gone. */
void sample_live_or_popped(const Shadow *shadow, Range range, Sample *sample);

/* These put bytes at `at` in a sample, which starts out zeroed. */
void sample_put_register(const Shadow *shadow, Register reg, unsigned offset, unsigned size,
                         unsigned at, Sample *sample);
void sample_put_bytes(const void *bytes, uint64_t size, unsigned at, Sample *sample);

/* Whether a byte holds something that was written for it. */
static inline bool cell_byte_is_written(const ShadowCell *cell, unsigned byte,
                                        const Lifetime *past) {
    uint32_t mark = cell->marks[byte];
    StepNumber step = mark & MARK_STEP;
    if (cell->purpose == CELL_FILLER)
        return false;
    if (!past)
        return mark & MARK_LIVE;
    bool has_bits = (uint8_t)(cell->defined >> 8 * byte) != 0;
    return (mark || has_bits) && step >= past->born && step <= past->died;
}

static inline bool byte_is_written(const Shadow *shadow, uint64_t address, const Lifetime *past) {
    return cell_byte_is_written(cells_at(&shadow->cells, address), address % LANE, past);
}

bool sample_is_defined(const Sample *sample, uint64_t at, uint64_t size);
bool sample_is_blank(const Sample *sample, uint64_t at, uint64_t size);
Bits sample_bits(const Sample *sample, uint64_t at, unsigned size);

/* The tag of these bytes, taken as one number. */
ProvenanceTag sample_tag(const Sample *sample, uint64_t at, unsigned size);

/* How many bytes of a sample, from `at`, are defined text before a NUL. -1 if they are no text. */
int sample_text_length(const Sample *sample, uint64_t at, uint64_t size);
