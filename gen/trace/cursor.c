#include "trace/cursor.h"

#include <lz4.h>

#include "trace/store.h"

struct Cursor {
    const TraceStore *store;
    Register pc;
    unsigned next_chunk;  /* the records that are not compressed count as the last */
    uint8_t *unpacked;    /* a counted reference, which checkpoints share; may be NULL */
    const uint8_t *end;   /* of this chunk's records */
    const uint8_t *at;    /* the next record */
    const uint8_t *after; /* its end once it is decoded, and NULL before */
    StepNumber steps_done;
    Record record;
    Access *accesses;
    RegisterChange changes[REGISTER_LIMIT];
    Bits registers[REGISTER_LIMIT];
    Pages memory;
};

Cursor *cursor_new(const Trace *trace) {
    Cursor *cursor = g_new0(Cursor, 1);
    cursor->store = trace->store;
    cursor->pc = trace->image->arch->pc;
    cursor->accesses = g_new(Access, trace->store->most_accesses);
    pages_init(&cursor->memory, &trace->store->memory);
    return cursor;
}

Cursor *cursor_copy(const Cursor *cursor) {
    Cursor *copy = g_memdup2(cursor, sizeof *cursor);
    copy->after = NULL;
    if (copy->unpacked)
        g_atomic_rc_box_acquire(copy->unpacked);
    copy->accesses = g_new(Access, cursor->store->most_accesses);
    pages_init(&copy->memory, &cursor->memory);
    return copy;
}

void cursor_free(Cursor *cursor) {
    pages_clear(&cursor->memory);
    g_clear_pointer(&cursor->unpacked, g_atomic_rc_box_release);
    g_free(cursor->accesses);
    g_free(cursor);
}

static const uint8_t *take(const uint8_t *at, void *out, size_t size) {
    memcpy(out, at, size);
    return at + size;
}

/* `size` is from 1 to 8. */
static uint64_t number_at(const uint8_t *at, unsigned size) {
    uint64_t number;
    memcpy(&number, at, sizeof number);
    return number & UINT64_MAX >> (64 - 8 * size);
}

static const uint8_t *take_change(const uint8_t *at, RegisterChange *change) {
    unsigned length = at[1];
    change->reg = at[0];
    if (G_LIKELY(length <= 8))
        change->value = number_at(at + 2, length);
    else
        memcpy(&change->value, at + 2, sizeof change->value);
    return at + 2 + length;
}

static const uint8_t *take_access(const uint8_t *at, Access *access) {
    unsigned tag = *at++;
    uint32_t size = tag & TAG_LARGE;
    if (G_UNLIKELY(size == TAG_LARGE))
        at = take(at, &size, sizeof size);
    *access = (Access){number_at(at, ADDRESS_BYTES), size, tag & TAG_WRITE, at + ADDRESS_BYTES};
    return at + ADDRESS_BYTES + size;
}

static const uint8_t *take_short_head(const TraceStore *store, const uint8_t *at, Record *record) {
    uint32_t head;
    at = take(at, &head, sizeof head);
    const Instruction *instruction = store->instructions->pdata[head >> HEAD_INDEX_SHIFT];
    bool jumps = head & HEAD_JUMPS;
    record->kind = RECORD_INSTRUCTION;
    record->outcome = OUTCOME_DONE;
    record->instruction = instruction;
    record->next_pc = jumps ? number_at(at, ADDRESS_BYTES) : instruction_next(instruction);
    record->change_count = head >> HEAD_CHANGES_SHIFT & HEAD_MOST;
    record->access_count = head >> HEAD_ACCESSES_SHIFT & HEAD_MOST;
    record->detail = NULL;
    return jumps ? at + ADDRESS_BYTES : at;
}

static const uint8_t *take_long_head(const TraceStore *store, const uint8_t *at, Record *record) {
    LongHead head;
    at = take(at + 1, &head, sizeof head);
    record->thread = head.thread;
    record->kind = head.kind;
    record->outcome = head.outcome;
    record->instruction = store->instructions->pdata[head.instruction];
    record->next_pc = head.next_pc;
    record->change_count = head.change_count;
    record->access_count = head.access_count;
    record->detail = head.detail;
    return at;
}

static bool open_next_chunk(Cursor *cursor) {
    const TraceStore *store = cursor->store;
    if (cursor->next_chunk > store->chunks->len)
        return false;
    g_clear_pointer(&cursor->unpacked, g_atomic_rc_box_release);
    cursor->at = store->start;
    cursor->end = store->end;
    if (cursor->next_chunk < store->chunks->len) {
        const Chunk *chunk = &g_array_index(store->chunks, Chunk, cursor->next_chunk);
        cursor->at = cursor->unpacked = g_atomic_rc_box_alloc(chunk->size + CHUNK_SLACK);
        cursor->end = cursor->at + LZ4_decompress_safe(chunk->packed, (char *)cursor->unpacked,
                                                       chunk->packed_size, chunk->size);
    }
    cursor->next_chunk++;
    return true;
}

const Record *cursor_peek(Cursor *cursor) {
    Record *record = &cursor->record;
    if (cursor->after)
        return record;
    while (G_UNLIKELY(cursor->at == cursor->end))
        if (!open_next_chunk(cursor))
            return NULL;
    const uint8_t *at = *cursor->at & HEAD_LONG
                            ? take_long_head(cursor->store, cursor->at, record)
                            : take_short_head(cursor->store, cursor->at, record);
    for (unsigned i = 0, count = record->change_count; i < count; i++)
        at = take_change(at, &cursor->changes[i]);
    for (unsigned i = 0, count = record->access_count; i < count; i++)
        at = take_access(at, &cursor->accesses[i]);
    record->step = cursor->steps_done + 1;
    record->changes = cursor->changes;
    record->accesses = cursor->accesses;
    cursor->after = at;
    return record;
}

static void zero_new_blocks(Cursor *cursor, const GArray *allocations) {
    for (unsigned i = 0; allocations && i < allocations->len; i++) {
        const Allocation *block = &g_array_index(allocations, Allocation, i);
        if (block->is_zeroed)
            pages_zero(&cursor->memory, block->address, block->size);
    }
}

void cursor_apply(Cursor *cursor) {
    if (!cursor->after && !cursor_peek(cursor))
        return;
    const Record *record = &cursor->record;
    for (unsigned i = 0; i < record->change_count; i++)
        cursor->registers[cursor->changes[i].reg] = cursor->changes[i].value;
    cursor->registers[cursor->pc] = record_pc_after(record);
    if (G_UNLIKELY(record->detail))
        zero_new_blocks(cursor, record->detail->allocations);
    for (unsigned i = 0; i < record->access_count; i++) {
        const Access *access = &cursor->accesses[i];
        uint8_t *place = pages_recent(&cursor->memory, access->address, access->size);
        if (G_LIKELY(place))
            copy_small(place, access->bytes, access->size);
        else
            pages_write(&cursor->memory, access->address, access->size, access->bytes);
    }
    cursor_skip(cursor);
}

void cursor_skip(Cursor *cursor) {
    cursor->steps_done += cursor->record.kind != RECORD_ENTRY;
    cursor->at = cursor->after;
    cursor->after = NULL;
}

void cursor_swap_memory(Cursor *cursor, Cursor *other) {
    Pages memory = cursor->memory;
    cursor->memory = other->memory;
    other->memory = memory;
}

void cursor_write(Cursor *cursor, uint64_t address, size_t size, const void *bytes) {
    pages_write(&cursor->memory, address, size, bytes);
}

const Bits *cursor_registers(const Cursor *cursor) {
    return cursor->registers;
}

void cursor_read(const Cursor *cursor, uint64_t address, size_t size, void *out) {
    const uint8_t *place = pages_recent(&cursor->memory, address, size);
    if (place)
        copy_small(out, place, size);
    else
        pages_read(&cursor->memory, address, size, out);
}
