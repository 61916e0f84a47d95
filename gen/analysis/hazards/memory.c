/* Hazards of reading and writing: dangling pointers, overflows, and what an overflow destroys. */
#include "analysis/hazards/hazards.h"

#include <inttypes.h>

#include "analysis/hazards/events.h"
#include "analysis/shadow/provenance.h"
#include "base/text.h"
#include "wording/phrases.h"

typedef enum { ALIVE, RETURNED, FREED, OUT_OF_SCOPE } Life;

static Life life_of_local(const Shadow *shadow, const Reach *reach) {
    const TiedObject *object = tables_object(shadow->tables, reach->pointer);
    Range range;
    if (!object->variable->scope->parent || !provenance_extent(shadow, reach->pointer, &range) ||
        !range_holds(range, reach->address))
        return ALIVE;
    const Frame *frame = frame_of_call(shadow->top, tag_owner(reach->pointer));
    return frame && frame->routine->is_plain && !variable_in_scope(shadow, frame, object->variable)
               ? OUT_OF_SCOPE
               : ALIVE;
}

static Life life_of(const Shadow *shadow, const Reach *reach) {
    Tag tag = reach->pointer;
    if (tag_kind(tag) == TAG_HEAP)
        return shadow_block_freed(shadow, tag_owner(tag)) ? FREED : ALIVE;
    if (!tag_is_of_stack(tag) || tag_owner(tag) == NO_CALL)
        return ALIVE;
    if (!shadow_call_ended(shadow, tag_owner(tag)))
        return tag_kind(tag) == TAG_LOCAL ? life_of_local(shadow, reach) : ALIVE;
    const Call *call = shadow_call(shadow, tag_owner(tag));
    bool was_in_frame = shadow_on_stack(shadow, reach->address) &&
                        reach->address + shadow_pushed_by_call(shadow) < call->cfa;
    bool is_tied = tag_kind(tag) == TAG_LOCAL;
    return is_tied || (was_in_frame && call->function->compiler_wrote) ||
                   (was_in_frame && place_is_below_stack(shadow, reach->address))
               ? RETURNED
               : ALIVE;
}

static char *dangling_target(const Shadow *shadow, const Reach *reach, Life life) {
    static const char *const ids[] = {
        [RETURNED] = "gone.returned", [FREED] = "gone.freed", [OUT_OF_SCOPE] = "gone.scope"};
    Placed placed;
    bool is_named = place_of_pointer(shadow, reach->pointer, reach->address, &placed);
    uint32_t owner = tag_owner(reach->pointer);
    g_autofree char *name = is_named ? place_name(shadow, &placed) : g_strdup("");
    g_autofree char *code = text_code(name);
    g_autofree char *function =
        text_code(life == FREED ? "" : shadow_call(shadow, owner)->function->name);
    return templates_fill(shadow->analysis->templates, is_named ? ids[life] : "gone.frame", "name",
                          code, "function", function, NULL);
}

static bool check_life(Shadow *shadow, Reach *reach, const char *phrase) {
    Life life = life_of(shadow, reach);
    if (G_LIKELY(life == ALIVE))
        return true;
    reach->is_stray = true;
    if (phrase && event_begin(shadow, EVENT_DANGLING_POINTER)) {
        g_autofree char *actor = event_actor(shadow);
        g_autofree char *target = dangling_target(shadow, reach, life);
        event_add(shadow, EVENT_DANGLING_POINTER, phrase, "actor", actor, "target", target, NULL);
    }
    return false;
}

/* "`a[4]`" for a write of one element, and otherwise its size and offset. */
static char *stray_part(const Shadow *shadow, const Placed *placed, Range range) {
    const Type *element =
        placed->type && placed->type->kind == TYPE_ARRAY ? placed->type->target : NULL;
    int64_t offset = (int64_t)(range.start - placed->address);
    int64_t size = (int64_t)(range.end - range.start);
    if (element && (int64_t)element->size == size && offset % size == 0) {
        g_autofree char *name = place_name(shadow, placed);
        g_autofree char *indexed = g_strdup_printf("%s[%" PRId64 "]", name, offset / size);
        return text_code(indexed);
    }
    g_autofree char *bytes = event_bytes(shadow, size);
    g_autofree char *at = g_strdup_printf("%" PRId64, offset);
    return phrase_fill(shadow->analysis->templates, PHRASE_NOUN_BYTES_AT, "bytes", bytes, "offset",
                       at, NULL);
}

static void report_overflow(Shadow *shadow, const Reach *reach, uint64_t size) {
    Placed placed;
    place_of_tag(shadow, reach->pointer, &placed);
    Range range = {reach->address, reach->address + size};
    g_autofree char *actor = event_actor(shadow);
    g_autofree char *object = event_object(shadow, &placed, placed.range);
    g_autofree char *victims = event_victims(shadow, range, placed.range);
    g_autofree char *over = phrase_fill(shadow->analysis->templates, PHRASE_NOUN_OVER, "victims",
                                        victims ? victims : "", NULL);
    g_autofree char *count = event_bytes(shadow, size);
    g_autofree char *room = text_count(placed.range.end - placed.range.start);
    g_autofree char *room_bytes = event_bytes(shadow, placed.range.end - placed.range.start);
    g_autofree char *part = stray_part(shadow, &placed, range);
    const char *phrase = range.start == placed.range.start  ? "overflow"
                         : range.start < placed.range.start ? "before-start"
                                                            : "past-end";
    event_add(shadow, EVENT_OUT_OF_BOUNDS_WRITE, phrase, "actor", actor, "object", object, "count",
              count, "room", room, "size", room_bytes, "part", part, "over", victims ? over : "",
              NULL);
}

/* The start of one object is also the end of the one below, from which a pointer may step back. */
static bool may_be_meant_for_neighbour(const Shadow *shadow, const Reach *reach, Range object) {
    Tag tag = reach->pointer;
    bool is_below = reach->address < object.start;
    Placed neighbour;
    if (tag_kind(tag) == TAG_HEAP)
        return false;
    const TiedObject *tied = tables_object(shadow->tables, tag);
    if (!(is_below ? tied->open_below : tied->open_above))
        return false;
    if (is_below && (tag_kind(tag) == TAG_GLOBAL ||
                     shadow_call(shadow, tag_owner(tag))->function->is_optimized))
        return true;
    return place_find_object(shadow, reach->address, &neighbour) &&
           (!neighbour.type || type_is_aggregate(neighbour.type) ||
            (is_below && shadow->tables->folds_offsets));
}

static void check_bounds(Shadow *shadow, Reach *reach, uint64_t size, bool is_write) {
    Range object;
    if (!provenance_extent(shadow, reach->pointer, &object) ||
        (reach->address >= object.start && reach->address + size <= object.end))
        return;
    if (may_be_meant_for_neighbour(shadow, reach, object))
        return;
    reach->is_stray = true;
    if (is_write && shadow->record->outcome != OUTCOME_FAULTED &&
        event_begin(shadow, EVENT_OUT_OF_BOUNDS_WRITE))
        report_overflow(shadow, reach, size);
}

/* Optimized code reaches its own variables and the globals from each other's addresses. */
static bool keeps_to_object(const Shadow *shadow, Tag tag) {
    const Site *site = shadow->site;
    if (site->is_literal || tag_kind(tag) == TAG_HEAP)
        return true;
    return tag_kind(tag) == TAG_LOCAL && tag_owner(tag) != shadow->top->call && site->function &&
           site->function->compiler_wrote;
}

void hazards_check_reach(Shadow *shadow, Reach *reach, uint64_t size, bool is_write) {
    if (tag_kind(reach->pointer) >= TAG_HEAP &&
        check_life(shadow, reach, is_write ? "dangling-write" : "dangling-read") &&
        keeps_to_object(shadow, reach->pointer))
        check_bounds(shadow, reach, size, is_write);
}

void hazards_check_given(Shadow *shadow, Reach *reach) {
    check_life(shadow, reach, "dangling-argument");
}

void hazards_check_library_write(Shadow *shadow, Reach *reach, uint64_t size) {
    Range object;
    if (!check_life(shadow, reach, NULL) || !provenance_extent(shadow, reach->pointer, &object) ||
        (reach->address >= object.start && reach->address + size <= object.end))
        return;
    if (tag_kind(reach->pointer) != TAG_HEAP && reach->address < object.start)
        return;
    reach->is_stray = true;
    if (event_begin(shadow, EVENT_OUT_OF_BOUNDS_WRITE))
        report_overflow(shadow, reach, size);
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

static void report_overwrite(Shadow *shadow, const Reach *reach, uint64_t address, bool is_canary) {
    EventKind kind = is_canary ? EVENT_CANARY_OVERWRITTEN : EVENT_RETURN_ADDRESS_OVERWRITTEN;
    const Frame *frame = frame_holding(shadow->top, address);
    if (!frame || !event_begin(shadow, kind))
        return;
    Placed placed;
    bool has_source =
        place_of_tag(shadow, reach->pointer, &placed) && !place_is_gone(shadow, &placed);
    g_autofree char *actor = event_actor(shadow);
    g_autofree char *function =
        event_function(shadow, frame->function ? frame->function->name : frame->library);
    g_autofree char *object =
        has_source ? event_object(shadow, &placed, placed.range) : g_strdup("");
    const char *phrase = is_canary ? (has_source ? "canary-from" : "canary")
                                   : (has_source ? "return-address-from" : "return-address");
    event_add(shadow, kind, phrase, "actor", actor, "function", function, "object", object, NULL);
}

static bool is_guarded(const ShadowCell *cell, uint64_t address) {
    return (cell->purpose == CELL_RETURN || cell->purpose == CELL_CANARY) &&
           cell->marks[address % LANE] & MARK_LIVE;
}

Overwrite hazards_check_overwrite(Shadow *shadow, const Reach *reach, uint64_t size) {
    bool is_harmless = !reach->is_stray;
    uint64_t end = reach->address + size;
    if (!shadow_on_stack(shadow, reach->address))
        return OVERWRITE_ORDINARY;
    for (uint64_t at = reach->address; at < end;) {
        const ShadowCell *cell = cells_at(&shadow->cells, at);
        if (G_LIKELY(!is_guarded(cell, at))) {
            is_harmless = false;
            at += LANE - at % LANE;
            continue;
        }
        if (changes_byte(shadow, at)) {
            is_harmless = false;
            report_overwrite(shadow, reach, at, cell->purpose == CELL_CANARY);
        }
        at++;
    }
    return is_harmless ? OVERWRITE_HARMLESS : OVERWRITE_ORDINARY;
}
