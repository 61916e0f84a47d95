#include "inspect/sample.h"

#include <string.h>

#include "analysis/shadow/memory.h"
#include "analysis/shadow/objects.h"

static void sample_stack(const Shadow *shadow, uint64_t start, const Lifetime *past,
                         Sample *sample) {
    const ShadowCell *cell = NULL;
    for (unsigned i = 0, size = sample->size; i < size; i++) {
        unsigned byte = (start + i) % LANE;
        if (!cell || byte == 0)
            cell = cells_at(&shadow->cells, start + i);
        bool is_written = cell_byte_is_written(cell, byte, past);
        sample->defined[i] = is_written ? (uint8_t)(cell->defined >> 8 * byte) : 0;
        sample->tags[i] = is_written ? cell->tag : TAG_NONE;
    }
}

static void put_meta(const ShadowValue *meta, unsigned offset, unsigned size, unsigned at,
                     Sample *sample) {
    for (unsigned i = offset; i < offset + size; i++, at++) {
        sample->defined[at] = (uint8_t) ~(meta->undefined >> 8 * i);
        sample->tags[at] = meta->lanes[i / LANE];
    }
}

void sample_memory(const Shadow *shadow, Range range, const Lifetime *past, Sample *sample) {
    sample->size = MIN(range.end - range.start, SAMPLE_BYTES);
    sample->address = range.start;
    cursor_read(shadow->cursor, range.start, sample->size, sample->bytes);
    if (past || shadow_on_stack(shadow, range.start)) {
        sample_stack(shadow, range.start, past, sample);
        return;
    }
    for (unsigned at = 0; at < sample->size; at += sizeof(Bits)) {
        unsigned size = MIN(sample->size - at, sizeof(Bits));
        ShadowValue meta = {.undefined = ~(Bits)0};
        if (cells_at(&shadow->cells, range.start + at)->purpose != CELL_FREED)
            memory_load(shadow, &(MemoryReference){.address = range.start + at}, size, &meta);
        put_meta(&meta, 0, size, at, sample);
    }
}

void sample_live_or_popped(const Shadow *shadow, Range range, Sample *sample) {
    Lifetime past = {0, shadow->done};
    bool is_stale = shadow_on_stack(shadow, range.start) && stack_is_popped(shadow, range.start);
    sample_memory(shadow, range, is_stale ? &past : NULL, sample);
}

void sample_put_bytes(const void *bytes, uint64_t size, unsigned at, Sample *sample) {
    if (at >= SAMPLE_BYTES)
        return;
    size = MIN(size, SAMPLE_BYTES - at);
    memcpy(sample->bytes + at, bytes, size);
    memset(sample->defined + at, 0xff, size);
    sample->size = MAX(sample->size, at + size);
}

void sample_put_register(const Shadow *shadow, Register reg, unsigned offset, unsigned size,
                         unsigned at, Sample *sample) {
    size = MIN(size, sizeof(Bits) - offset);
    if (at + size > SAMPLE_BYTES)
        return;
    sample_put_bytes((const uint8_t *)&shadow->values[reg] + offset, size, at, sample);
    put_meta(&shadow->registers[reg].meta, offset, size, at, sample);
}

bool sample_is_defined(const Sample *sample, uint64_t at, uint64_t size) {
    for (uint64_t i = at; i < at + size; i++)
        if (i >= sample->size || sample->defined[i] != 0xff)
            return false;
    return true;
}

bool sample_is_blank(const Sample *sample, uint64_t at, uint64_t size) {
    for (uint64_t i = at; i < MIN(at + size, sample->size); i++)
        if (sample->defined[i])
            return false;
    return true;
}

Bits sample_bits(const Sample *sample, uint64_t at, unsigned size) {
    Bits bits = 0;
    if (at < sample->size)
        memcpy(&bits, sample->bytes + at, MIN(MIN(size, sizeof bits), sample->size - at));
    return bits;
}

ProvenanceTag sample_tag(const Sample *sample, uint64_t at, unsigned size) {
    ProvenanceTag tag = sample->tags[at];
    for (uint64_t i = at; i < at + size; i++)
        if (sample->tags[i] != tag)
            return tag_is_hidden(tag) || tag_is_hidden(sample->tags[i]) ? TAG_OPAQUE : TAG_NONE;
    return tag;
}

int sample_text_length(const Sample *sample, uint64_t at, uint64_t size) {
    const char *text = (const char *)sample->bytes + at, *valid_end = NULL;
    int length = 0;
    for (; (uint64_t)length < size && sample_is_defined(sample, at + length, 1) && text[length];
         length++) {
        uint8_t byte = text[length];
        if (tag_is_hidden(sample->tags[at + length]) || byte == 0x7f ||
            (byte < ' ' && !g_ascii_isspace(byte)))
            return -1;
    }
    bool is_cut = at + length == SAMPLE_BYTES;
    return g_utf8_validate(text, length, &valid_end) || (is_cut && valid_end > text) ? length : -1;
}
