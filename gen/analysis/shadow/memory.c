#include "analysis/shadow/memory.h"

#include <string.h>

#include "analysis/hazards/leaks.h"

#define WIDEST 16U

static bool is_all_live(const ShadowCell *cell) {
    return cell->marks[0] & cell->marks[1] & cell->marks[2] & cell->marks[3] & MARK_LIVE;
}

ProvenanceTag memory_tag_by_value(const Shadow *shadow, uint64_t value) {
    const ShadowCell *cell = cells_at(&shadow->cells, value);
    if (cell->purpose == CELL_BLOCK)
        return tag_make(TAG_HEAP, cell->note, 0);
    switch (trace_area(shadow->trace, value)) {
    case AREA_NONE:
        return TAG_NONE;
    case AREA_ARGUMENTS:
    case AREA_HEAP:
    case AREA_THREAD_LOCAL:
    case AREA_LIBRARY:
        return TAG_LIBRARY;
    default:
        return TAG_ADDRESS;
    }
}

/* A word that the run has not written was set up by the loader or by a library. */
static ProvenanceTag preset_tag(const Shadow *shadow, uint64_t address) {
    unsigned word = shadow->arch->word;
    uint64_t value = shadow_read_word(shadow, address - address % word);
    if (value && value == shadow->trace->canary)
        return TAG_CANARY;
    const Variable *global = trace_global_at(shadow->trace, address, shadow->done);
    const Type *type = global ? global->type : NULL;
    while (type && type->kind == TYPE_ARRAY)
        type = type->target;
    if (type && type->kind != TYPE_POINTER && !type_is_aggregate(type))
        return TAG_NONE;
    /* In 32 bits, any number may look like a library's address. */
    ProvenanceTag tag = memory_tag_by_value(shadow, value);
    size_t size = 0;
    bool is_data = type ? type->kind != TYPE_POINTER
                        : image_constant_at(shadow->trace->image, address, &size) != NULL;
    return is_data && tag != TAG_ADDRESS ? TAG_NONE : tag;
}

bool memory_was_just_popped(const Shadow *shadow, uint64_t address) {
    const Frame *top = shadow->top;
    /* What unoptimized C keeps in the red zone was not popped, though its block may have ended. */
    return top && top->function && address < shadow_sp(shadow) &&
           shadow_on_running_stack(shadow, address) &&
           !(top->facts->renews_slots && address >= top->low) &&
           (cells_mark(&shadow->cells, address) & MARK_STEP) >=
               shadow_call(shadow, top->call)->enter;
}

/* The defined bits of a byte that is not live, and its tag. */
static uint8_t load_dead(const Shadow *shadow, const MemoryReference *reference, uint64_t address,
                         ProvenanceTag *tag) {
    const ShadowCell *cell = cells_at(&shadow->cells, address);
    if (cell->purpose == CELL_BLOCK && !shadow_on_stack(shadow, address)) {
        const HeapBlock *block = tables_block(shadow->tables, cell->note);
        *tag = reference->is_stray
                   ? TAG_NONE
                   : tag_make(TAG_HEAP_ORIGIN, cell->note, address - block->address);
        return 0;
    }
    if (!shadow_on_stack(shadow, address)) {
        bool is_garbage = reference->is_stray && tag_kind(reference->pointer) == TAG_HEAP;
        *tag = is_garbage ? TAG_NONE : preset_tag(shadow, address);
        return is_garbage ? 0 : 0xff;
    }
    if (reference->is_stray || memory_was_just_popped(shadow, address)) {
        *tag = cell->marks[address % LANE] ? cell->tag : TAG_NONE;
        return (uint8_t)(cell->defined >> 8 * (address % LANE));
    }
    const Frame *owner = shadow_frame_holding(shadow, address);
    if (!owner || !owner->function) {
        *tag = preset_tag(shadow, address);
        return 0xff;
    }
    *tag = tag_make(TAG_STACK_ORIGIN, owner->call, (int64_t)(address - owner->cfa));
    return 0;
}

/* Of two tags for parts of one lane, the one that must not be lost. */
static ProvenanceTag merge_tags(ProvenanceTag old, ProvenanceTag new) {
    if (tag_is_origin(old) || (tag_is_hidden(old) && !tag_is_origin(new)))
        return tag_blur(old);
    return tag_blur(new);
}

static void load_bytes(const Shadow *shadow, const MemoryReference *reference, unsigned size,
                       ShadowValue *meta) {
    *meta = (ShadowValue){0};
    bool is_aligned = reference->address % LANE == 0;
    for (unsigned i = 0; i < size; i++) {
        uint64_t address = reference->address + i;
        const ShadowCell *cell = cells_at(&shadow->cells, address);
        ProvenanceTag tag = cell->tag, *lane = &meta->lanes[i / LANE];
        uint8_t defined = (uint8_t)(cell->defined >> 8 * (address % LANE));
        if (!(cell->marks[address % LANE] & MARK_LIVE))
            defined = load_dead(shadow, reference, address, &tag);
        meta->undefined |= (Bits)(uint8_t)~defined << 8 * i;
        if (defined == 0xff && tag_is_origin(tag))
            tag = TAG_NONE;
        bool is_whole = is_aligned && (i | (LANE - 1)) < size && (i % LANE == 0 || *lane == tag);
        *lane = is_whole ? tag : merge_tags(*lane, tag);
    }
}

/* Most reads of what the run never wrote are of constants and initialized globals. */
static bool load_preset(const Shadow *shadow, const MemoryReference *reference, unsigned size,
                        ShadowValue *meta) {
    if (reference->is_stray || shadow_on_stack(shadow, reference->address))
        return false;
    for (unsigned i = 0; i < size; i++) {
        const ShadowCell *cell = cells_at(&shadow->cells, reference->address + i);
        if (cell->purpose == CELL_BLOCK || cell->marks[(reference->address + i) % LANE])
            return false;
    }
    unsigned word = shadow->arch->word;
    *meta = (ShadowValue){0};
    for (unsigned at = 0; at + word <= size && reference->address % word == 0; at += word)
        meta->lanes[at / LANE] = meta->lanes[(at + word - 1) / LANE] =
            preset_tag(shadow, reference->address + at);
    return true;
}

void memory_load(const Shadow *shadow, const MemoryReference *reference, unsigned size,
                 ShadowValue *meta) {
    unsigned lane = 0;
    *meta = (ShadowValue){0};
    for (; (reference->address | size) % LANE == 0 && lane < size / LANE; lane++) {
        const ShadowCell *cell = cells_at(&shadow->cells, reference->address + lane * LANE);
        if (!is_all_live(cell))
            break;
        meta->lanes[lane] = cell->tag;
        if (G_UNLIKELY(~cell->defined))
            meta->undefined |= (Bits)~cell->defined << 8 * LANE * lane;
    }
    if (G_UNLIKELY(lane * LANE != size) && !load_preset(shadow, reference, size, meta))
        load_bytes(shadow, reference, size, meta);
}

static bool has_live_byte(const ShadowCell *cell) {
    return (cell->marks[0] | cell->marks[1] | cell->marks[2] | cell->marks[3]) & MARK_LIVE;
}

/* Sets the purpose for a store to this cell, and gives the mark for its bytes. */
static inline uint32_t claim_cell(const Shadow *shadow, const MemoryReference *reference,
                                  ShadowCell *cell) {
    uint32_t mark = shadow->step | MARK_LIVE | (reference->is_stray ? MARK_DAMAGED : 0);
    if (cell_is_on_heap(cell) && !shadow_on_running_stack(shadow, reference->address))
        return mark;
    bool is_guarded = cell->purpose == CELL_CANARY || cell->purpose == CELL_RETURN ||
                      (cell->purpose == CELL_SAVED && !reference->is_direct);
    if (is_guarded && has_live_byte(cell))
        return mark | MARK_DAMAGED;
    cell->purpose = CELL_PLAIN;
    cell->note = shadow->site->instruction->index + 1;
    return mark;
}

static void store_bytes(Shadow *shadow, const MemoryReference *reference, unsigned size,
                        const ShadowValue *meta) {
    for (unsigned i = 0; i < size; i++) {
        uint64_t address = reference->address + i;
        unsigned byte = address % LANE;
        ShadowCell *cell = cells_edit(&shadow->cells, address);
        uint8_t undefined = (uint8_t)(meta->undefined >> 8 * i);
        ProvenanceTag tag = meta->lanes[i / LANE];
        bool fills_cell = byte <= i && i - byte + LANE <= size;
        if (!has_live_byte(cell) || (fills_cell && byte == 0))
            cell->tag = TAG_NONE;
        if (fills_cell && reference->address % LANE == 0)
            cell->tag = tag;
        else
            cell->tag = undefined && tag_is_origin(tag)
                            ? tag
                            : merge_tags(cell->tag, tag_is_origin(tag) ? TAG_NONE : tag);
        cell->marks[byte] = claim_cell(shadow, reference, cell);
        cell->defined = (cell->defined | 0xffU << 8 * byte) & ~((uint32_t)undefined << 8 * byte);
    }
}

static bool is_in_own_red_zone(const Shadow *shadow, const MemoryReference *reference) {
    return tag_is_of_stack(reference->pointer) && !reference->is_stray && shadow->top &&
           !shadow_is_visiting(shadow) && tag_owner(reference->pointer) == shadow->top->call &&
           shadow->floor - reference->address <= shadow_convention(shadow)->red_zone;
}

/* Below the stack pointer, only a function's own bytes in the red zone are live. */
static void settle_below_floor(Shadow *shadow, const MemoryReference *reference, uint64_t size) {
    if (is_in_own_red_zone(shadow, reference)) {
        shadow->top->low = MIN(shadow->top->low, reference->address);
        return;
    }
    uint64_t lowest_live = MIN(shadow->floor, shadow->top ? shadow->top->low : UINT64_MAX);
    if (reference->address < lowest_live)
        cells_retire(&shadow->cells,
                     (Range){reference->address, MIN(reference->address + size, lowest_live)});
}

void memory_store(Shadow *shadow, const MemoryReference *reference, unsigned size,
                  const ShadowValue *meta) {
    if (G_UNLIKELY(shadow->leaks))
        leaks_note_store(shadow, reference->address, size, meta);
    if (G_UNLIKELY((reference->address | size) % LANE)) {
        store_bytes(shadow, reference, size, meta);
    } else {
        for (unsigned lane = 0; lane < size / LANE; lane++) {
            ShadowCell *cell = cells_edit(&shadow->cells, reference->address + lane * LANE);
            uint32_t mark = claim_cell(shadow, reference, cell);
            for (unsigned i = 0; i < LANE; i++)
                cell->marks[i] = mark;
            cell->tag = meta->lanes[lane];
            cell->defined = ~(uint32_t)(meta->undefined >> 8 * LANE * lane);
        }
    }
    if (shadow_on_running_stack(shadow, reference->address)) {
        shadow->lowest_use = MIN(shadow->lowest_use, reference->address);
        if (reference->address < shadow->floor)
            settle_below_floor(shadow, reference, size);
    }
}

/* Whole pages of one heap block or one global share a single shadow page. */
static uint64_t fill_pages(Shadow *shadow, const MemoryReference *reference, uint64_t size,
                           ProvenanceTag tag) {
    Range pages = {reference->address, reference->address + size - size % CELL_PAGE_BYTES};
    if (pages.start % CELL_PAGE_BYTES || pages.start == pages.end ||
        shadow_on_stack(shadow, pages.start))
        return 0;
    ShadowCell pattern = *cells_at(&shadow->cells, pages.start);
    const ShadowCell *last = cells_at(&shadow->cells, pages.end - 1);
    if (cell_is_on_heap(&pattern) &&
        (last->purpose != pattern.purpose || last->note != pattern.note))
        return 0;
    if (shadow->leaks)
        leaks_note_end(shadow, pages, CAUSE_LEAK_OVERWRITTEN);
    uint32_t mark = claim_cell(shadow, reference, &pattern);
    for (unsigned i = 0; i < LANE; i++)
        pattern.marks[i] = mark;
    pattern.tag = tag;
    pattern.defined = UINT32_MAX;
    cells_fill(&shadow->cells, pages, &pattern);
    return pages.end - pages.start;
}

void memory_fill(Shadow *shadow, const MemoryReference *reference, uint64_t size,
                 ProvenanceTag tag) {
    ShadowValue meta = {0, {tag, tag, tag, tag}};
    MemoryReference part = *reference;
    for (uint64_t length; size > 0; size -= length, part.address += length) {
        if ((length = fill_pages(shadow, &part, size, tag)))
            continue;
        length = MIN(size, WIDEST - part.address % WIDEST);
        memory_store(shadow, &part, length, &meta);
    }
}

void memory_copy(Shadow *shadow, const MemoryReference *reference, uint64_t size, uint64_t source) {
    bool backward = reference->address > source && reference->address - source < size;
    uint64_t count = (size + WIDEST - 1) / WIDEST;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t offset = (backward ? count - 1 - i : i) * WIDEST;
        unsigned length = MIN(WIDEST, size - offset);
        MemoryReference to = *reference;
        ShadowValue meta;
        to.address += offset;
        memory_load(shadow, &(MemoryReference){.address = source + offset}, length, &meta);
        memory_store(shadow, &to, length, &meta);
    }
}

void memory_set_purpose(Shadow *shadow, uint64_t address, unsigned size, CellPurpose purpose,
                        unsigned note) {
    for (unsigned at = 0; at < size; at += LANE) {
        ShadowCell *cell = cells_edit(&shadow->cells, address + at);
        cell->purpose = purpose;
        cell->note = note;
    }
}

void memory_mend(Shadow *shadow, Range object) {
    for (uint64_t at = object.start; at < object.end; at++)
        if (cells_mark(&shadow->cells, at) == (shadow->step | MARK_LIVE | MARK_DAMAGED))
            cells_edit(&shadow->cells, at)->marks[at % LANE] &= ~MARK_DAMAGED;
}

void memory_retag(Shadow *shadow, uint64_t address, ProvenanceTag tag) {
    if (shadow->leaks)
        leaks_note_pointer(shadow, address, tag);
    for (unsigned at = 0; at < shadow->arch->word && address % LANE == 0; at += LANE)
        cells_edit(&shadow->cells, address + at)->tag = tag;
}

static void touch_global(Shadow *shadow, uint64_t address) {
    const Variable **globals = shadow->touched_globals;
    if (globals[0] && range_holds(globals[0]->range, address))
        return;
    const Variable *found = trace_global_at(shadow->trace, address, shadow->done);
    unsigned at = 0;
    if (!found)
        return;
    while (at < RECENT_GLOBALS - 1 && globals[at] && globals[at] != found)
        at++;
    for (; at > 0; at--)
        globals[at] = globals[at - 1];
    globals[0] = found;
}

static void touch_far(Shadow *shadow, const Touch *touch) {
    for (unsigned i = 0; i < FAR_TOUCHES; i++) {
        Touch *known = &shadow->far_touches[i];
        if (ranges_equal(known->range, touch->range)) {
            known->step = touch->step;
            return;
        }
    }
    shadow->far_touches[shadow->far_count++ % FAR_TOUCHES] = *touch;
}

/* Single bytes are left aside: text reads better whole. */
static void note_inner_access(Shadow *shadow, uint64_t address, uint64_t size) {
    bool is_inner = (size == sizeof(int16_t) || size == sizeof(int32_t)) && address % size == 0 &&
                    address % shadow->arch->word != 0;
    const Frame *owner = is_inner ? shadow_frame_holding(shadow, address) : NULL;
    if (owner && owner->function && owner->facts->inner_accesses &&
        owner->cfa - address < FARTHEST_INNER_ACCESS)
        owner->facts->inner_accesses[owner->cfa - address] = (uint8_t)size;
}

void memory_touch(Shadow *shadow, uint64_t address, uint64_t size) {
    Touch *touch = &shadow->touches[shadow->touch_count++ % RECENT_TOUCHES];
    *touch = (Touch){{address, address + size}, shadow->step};
    if (G_UNLIKELY(shadow->tables->lacks_variables) && shadow->recording)
        note_inner_access(shadow, address, size);
    if (!shadow_on_stack(shadow, address))
        touch_global(shadow, address);
    else if (shadow->top &&
             (address >= shadow->top->cfa || !shadow_on_running_stack(shadow, address)))
        touch_far(shadow, touch);
}

void memory_note_read(Shadow *shadow, const MemoryReference *reference, uint64_t size) {
    memory_touch(shadow, reference->address, size);
    if (reference->address < MIN(shadow->floor, shadow->top->low) &&
        is_in_own_red_zone(shadow, reference) &&
        !memory_was_just_popped(shadow, reference->address))
        shadow->top->low = reference->address;
}
