/* Hazards of reading and writing: dangling pointers, overflows, and what an overflow destroys. */
#include "analysis/hazards/hazards.h"

#include <inttypes.h>

#include "analysis/hazards/events.h"
#include "analysis/shadow/provenance.h"
#include "base/text.h"
#include "wording/phrases.h"

typedef enum { ALIVE, RETURNED, FREED, OUT_OF_SCOPE } Life;

static Life life_of_local(const Shadow *shadow, const MemoryReference *reference) {
    const TiedObject *object = tables_object(shadow->tables, reference->pointer);
    Range range;
    if (!object->variable->scope->parent ||
        !provenance_extent(shadow, reference->pointer, &range) ||
        !range_holds(range, reference->address))
        return ALIVE;
    const Frame *frame = frame_of_call(shadow->top, tag_owner(reference->pointer));
    return frame && frame->facts->is_plain && !variable_in_scope(shadow, frame, object->variable)
               ? OUT_OF_SCOPE
               : ALIVE;
}

static Life life_of(const Shadow *shadow, const MemoryReference *reference) {
    ProvenanceTag tag = reference->pointer;
    if (tag_kind(tag) == TAG_HEAP)
        return shadow_block_freed(shadow, tag_owner(tag)) ? FREED : ALIVE;
    if (!tag_is_of_stack(tag) || tag_owner(tag) == NO_CALL)
        return ALIVE;
    if (!shadow_call_ended(shadow, tag_owner(tag)))
        return tag_kind(tag) == TAG_LOCAL ? life_of_local(shadow, reference) : ALIVE;
    const Call *call = shadow_call(shadow, tag_owner(tag));
    bool was_in_frame = shadow_on_stack(shadow, reference->address) &&
                        reference->address + shadow_pushed_by_call(shadow) < call->cfa;
    bool is_tied = tag_kind(tag) == TAG_LOCAL;
    return is_tied || (was_in_frame && call->function->compiler_wrote) ||
                   (was_in_frame && stack_is_popped(shadow, reference->address))
               ? RETURNED
               : ALIVE;
}

static char *dangling_target(const Shadow *shadow, const MemoryReference *reference, Life life) {
    static const char *const ids[] = {
        [RETURNED] = "gone.returned", [FREED] = "gone.freed", [OUT_OF_SCOPE] = "gone.scope"};
    LocatedObject located;
    bool is_named = object_of_pointer(shadow, reference->pointer, reference->address, &located);
    uint32_t owner = tag_owner(reference->pointer);
    g_autofree char *name = is_named ? place_name(shadow, &located) : g_strdup("");
    g_autofree char *code = text_code(name);
    g_autofree char *function =
        text_code(life == FREED ? "" : shadow_call(shadow, owner)->function->name);
    return templates_fill(shadow->analysis->templates, is_named ? ids[life] : "gone.frame", "name",
                          code, "function", function, NULL);
}

static bool check_life(Shadow *shadow, MemoryReference *reference, const char *phrase) {
    Life life = life_of(shadow, reference);
    if (G_LIKELY(life == ALIVE))
        return true;
    reference->is_stray = true;
    if (phrase && event_begin(shadow, EVENT_DANGLING_POINTER)) {
        g_autofree char *actor = event_actor(shadow);
        g_autofree char *target = dangling_target(shadow, reference, life);
        event_add(shadow, EVENT_DANGLING_POINTER, phrase, "actor", actor, "target", target, NULL);
    }
    return false;
}

/* "`a[4]`" for a write of one element, and otherwise its size and offset. */
static char *stray_part(const Shadow *shadow, const LocatedObject *located, Range range) {
    const Type *element =
        located->type && located->type->kind == TYPE_ARRAY ? located->type->target : NULL;
    int64_t offset = (int64_t)(range.start - located->address);
    int64_t size = (int64_t)(range.end - range.start);
    if (element && (int64_t)element->size == size && offset % size == 0) {
        g_autofree char *name = place_name(shadow, located);
        g_autofree char *indexed = g_strdup_printf("%s[%" PRId64 "]", name, offset / size);
        return text_code(indexed);
    }
    g_autofree char *bytes = event_bytes(shadow, size);
    g_autofree char *at = g_strdup_printf("%" PRId64, offset);
    return phrase_fill(shadow->analysis->templates, PHRASE_NOUN_BYTES_AT, "bytes", bytes, "offset",
                       at, NULL);
}

static void report_overflow(Shadow *shadow, const MemoryReference *reference, uint64_t size) {
    LocatedObject located;
    object_of_tag(shadow, reference->pointer, &located);
    Range range = {reference->address, reference->address + size};
    g_autofree char *actor = event_actor(shadow);
    g_autofree char *object = event_object(shadow, &located, located.range);
    g_autofree char *victims = event_victims(shadow, range, located.range);
    g_autofree char *over = phrase_fill(shadow->analysis->templates, PHRASE_NOUN_OVER, "victims",
                                        victims ? victims : "", NULL);
    g_autofree char *count = event_bytes(shadow, size);
    g_autofree char *room = text_count(located.range.end - located.range.start);
    g_autofree char *room_bytes = event_bytes(shadow, located.range.end - located.range.start);
    g_autofree char *part = stray_part(shadow, &located, range);
    const char *phrase = range.start == located.range.start  ? "overflow"
                         : range.start < located.range.start ? "before-start"
                                                             : "past-end";
    event_add(shadow, EVENT_OUT_OF_BOUNDS_WRITE, phrase, "actor", actor, "object", object, "count",
              count, "room", room, "size", room_bytes, "part", part, "over", victims ? over : "",
              NULL);
}

/* The start of one object is also the end of the one below, from which a pointer may step back. */
static bool may_be_meant_for_neighbour(const Shadow *shadow, const MemoryReference *reference,
                                       Range object) {
    ProvenanceTag tag = reference->pointer;
    bool is_below = reference->address < object.start;
    LocatedObject neighbour;
    if (tag_kind(tag) == TAG_HEAP)
        return false;
    const TiedObject *tied = tables_object(shadow->tables, tag);
    if (!(is_below ? tied->open_below : tied->open_above))
        return false;
    if (is_below && (tag_kind(tag) == TAG_GLOBAL ||
                     shadow_call(shadow, tag_owner(tag))->function->is_optimized))
        return true;
    return object_holding(shadow, reference->address, &neighbour) &&
           (!neighbour.type || type_is_aggregate(neighbour.type) ||
            (is_below && shadow->tables->folds_offsets));
}

static void check_bounds(Shadow *shadow, MemoryReference *reference, uint64_t size, bool is_write) {
    Range object;
    if (!provenance_extent(shadow, reference->pointer, &object) ||
        (reference->address >= object.start && reference->address + size <= object.end))
        return;
    if (may_be_meant_for_neighbour(shadow, reference, object))
        return;
    reference->is_stray = true;
    if (is_write && shadow->record->outcome != OUTCOME_FAULTED &&
        event_begin(shadow, EVENT_OUT_OF_BOUNDS_WRITE))
        report_overflow(shadow, reference, size);
}

/* Optimized code reaches its own variables and the globals from each other's addresses. */
static bool keeps_to_object(const Shadow *shadow, ProvenanceTag tag) {
    const InstructionSite *site = shadow->site;
    if (site->is_literal || tag_kind(tag) == TAG_HEAP)
        return true;
    return tag_kind(tag) == TAG_LOCAL && tag_owner(tag) != shadow->top->call && site->function &&
           site->function->compiler_wrote;
}

void hazards_check_access(Shadow *shadow, MemoryReference *reference, uint64_t size,
                          bool is_write) {
    if (tag_kind(reference->pointer) >= TAG_HEAP &&
        check_life(shadow, reference, is_write ? "dangling-write" : "dangling-read") &&
        keeps_to_object(shadow, reference->pointer))
        check_bounds(shadow, reference, size, is_write);
}

void hazards_check_given(Shadow *shadow, MemoryReference *reference) {
    check_life(shadow, reference, "dangling-argument");
}

void hazards_check_library_write(Shadow *shadow, MemoryReference *reference, uint64_t size) {
    Range object;
    if (!check_life(shadow, reference, NULL) ||
        !provenance_extent(shadow, reference->pointer, &object) ||
        (reference->address >= object.start && reference->address + size <= object.end))
        return;
    if (tag_kind(reference->pointer) != TAG_HEAP && reference->address < object.start)
        return;
    reference->is_stray = true;
    if (event_begin(shadow, EVENT_OUT_OF_BOUNDS_WRITE))
        report_overflow(shadow, reference, size);
}

/* Whether the step writes to this byte something other than what it holds. */
static bool changes_byte(const Shadow *shadow, uint64_t address) {
    uint8_t old = 0;
    cursor_read(shadow->cursor, address, 1, &old);
    for (unsigned i = 0; i < shadow->record->access_count; i++) {
        const Access *access = &shadow->record->accesses[i];
        if (access->is_write && address - access->address < access->size)
            return access->bytes[address - access->address] != old;
    }
    return false;
}

static void report_overwrite(Shadow *shadow, const MemoryReference *reference, uint64_t address,
                             bool is_canary) {
    EventKind kind = is_canary ? EVENT_CANARY_OVERWRITTEN : EVENT_RETURN_ADDRESS_OVERWRITTEN;
    const Frame *frame = frame_holding(shadow->top, address);
    if (!frame || !event_begin(shadow, kind))
        return;
    LocatedObject located;
    bool has_source =
        object_of_tag(shadow, reference->pointer, &located) && !object_is_gone(shadow, &located);
    g_autofree char *actor = event_actor(shadow);
    g_autofree char *function =
        event_function(shadow, frame->function ? frame->function->name : frame->library);
    g_autofree char *object =
        has_source ? event_object(shadow, &located, located.range) : g_strdup("");
    const char *phrase = is_canary ? (has_source ? "canary-from" : "canary")
                                   : (has_source ? "return-address-from" : "return-address");
    event_add(shadow, kind, phrase, "actor", actor, "function", function, "object", object, NULL);
}

static bool is_guarded(const ShadowCell *cell, uint64_t address) {
    return (cell->purpose == CELL_RETURN || cell->purpose == CELL_CANARY) &&
           cell->marks[address % LANE] & MARK_LIVE;
}

Overwrite hazards_check_overwrite(Shadow *shadow, const MemoryReference *reference, uint64_t size) {
    bool is_harmless = !reference->is_stray;
    uint64_t end = reference->address + size;
    if (!shadow_on_stack(shadow, reference->address))
        return OVERWRITE_ORDINARY;
    for (uint64_t at = reference->address; at < end;) {
        const ShadowCell *cell = cells_at(&shadow->cells, at);
        if (G_LIKELY(!is_guarded(cell, at))) {
            is_harmless = false;
            at += LANE - at % LANE;
            continue;
        }
        if (changes_byte(shadow, at)) {
            is_harmless = false;
            report_overwrite(shadow, reference, at, cell->purpose == CELL_CANARY);
        }
        at++;
    }
    return is_harmless ? OVERWRITE_HARMLESS : OVERWRITE_ORDINARY;
}
