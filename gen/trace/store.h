/* How a trace is kept: a stream of bytes in chunks, about 17 bytes for a step.
 *
 *   record    a 32-bit head, the next pc unless it is the following instruction, changes, accesses
 *             or HEAD_LONG, a LongHead, an aligned RecordDetail if it has one, changes, accesses
 *   change    the register, a length, and that many low bytes of the value
 *   access    a tag with its direction and size, the size if the tag cannot hold it, the address,
 *             and the bytes
 *
 * A record with a short head is of the same thread as the one before it.
 * Numbers are little-endian, as the host and every guest are. */
#pragma once

#include "trace/pages.h"
#include "trace/trace.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum {
    HEAD_LONG = 1,
    HEAD_JUMPS = 2,
    HEAD_CHANGES_SHIFT = 2,
    HEAD_ACCESSES_SHIFT = 6,
    HEAD_INDEX_SHIFT = 10,
    HEAD_MOST = 15, /* changes, or accesses */

    TAG_WRITE = 0x80,
    TAG_LARGE = 0x7f,
    ADDRESS_BYTES = 6,
    PAGE_BIT_WORDS = 1024,
    CHUNK_SLACK = 16, /* values are moved whole and then cut, so a chunk has room past its end */
};

typedef struct {
    uint64_t next_pc;
    uint32_t instruction, access_count;
    ThreadNumber thread;
    uint8_t kind, outcome, change_count, has_detail;
} LongHead;

typedef struct Chunk {
    struct Chunk *next;
    uint8_t *end, *limit; /* of the records, and of the room for them */
    uint8_t bytes[];
} Chunk;

typedef struct {
    Range range;
    Area area;
} AreaRange;

typedef struct TraceStore {
    Chunk *first, *last;
    uint64_t size; /* of all chunks */
    uint64_t bulk; /* the bytes of large accesses */
    bool is_full;
    ThreadNumber thread; /* of the last record */
    unsigned pages_used; /* how many of these bits are set: one for each page, by its low bits */
    uint64_t page_bits[PAGE_BIT_WORDS];
    unsigned most_accesses;  /* in one record */
    GPtrArray *instructions; /* by Instruction.index; those past the image's are owned */
    GPtrArray *details;      /* those in the stream that own something */
    GStringChunk *names;
    GArray *areas; /* AreaRange; the first that matches counts */
    Pages memory;  /* before the first record */
} TraceStore;

void store_clear_detail(const RecordDetail *detail);

static inline size_t store_detail_padding(const uint8_t *at) {
    return -(uintptr_t)at % _Alignof(RecordDetail);
}
