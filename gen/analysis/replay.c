#include "analysis/replay.h"

#include "view/rows.h"
#include "view/snapshot_builder.h"

struct Replay {
    const Analysis *analysis;
    Shadow *shadow;
    SnapshotBuilder *builder;
    const RecordDetail *entry;
    StepNumber entry_step;
};

Replay *replay_new(const Analysis *analysis) {
    Replay *replay = g_new0(Replay, 1);
    replay->analysis = analysis;
    replay->shadow = shadow_new(analysis);
    replay->builder = snapshot_builder_new(replay->shadow);
    return replay;
}

void replay_free(Replay *replay) {
    snapshot_builder_free(replay->builder);
    shadow_free(replay->shadow);
    g_free(replay);
}

static void skip_to_checkpoint(Replay *replay, StepNumber step) {
    const GPtrArray *checkpoints = replay->analysis->tables->checkpoints;
    const Shadow *best = NULL;
    for (unsigned i = 0; i < checkpoints->len; i++)
        if (((const Shadow *)checkpoints->pdata[i])->done < step)
            best = checkpoints->pdata[i];
    if (step > replay->shadow->done && (!best || best->done <= replay->shadow->done))
        return;
    shadow_free(replay->shadow);
    replay->shadow = best ? shadow_copy(best) : shadow_new(replay->analysis);
    snapshot_builder_free(replay->builder);
    replay->builder = snapshot_builder_new(replay->shadow);
}

const Record *replay_seek(Replay *replay, StepNumber step) {
    skip_to_checkpoint(replay, step);
    Shadow *shadow = replay->shadow;
    const Record *record = NULL;
    while ((record = cursor_peek(shadow->cursor)) &&
           (record->step < step || record->kind == RECORD_ENTRY)) {
        if (record->kind == RECORD_ENTRY) {
            replay->entry = record->detail;
            replay->entry_step = record->step;
        }
        shadow_advance(shadow, record);
    }
    if (replay->entry_step != step)
        replay->entry = NULL;
    return record;
}

void replay_apply(Replay *replay) {
    const Record *record = cursor_peek(replay->shadow->cursor);
    if (record)
        shadow_advance(replay->shadow, record);
}

const RecordDetail *replay_entry(const Replay *replay) {
    return replay->entry;
}

const Cursor *replay_cursor(const Replay *replay) {
    return replay->shadow->cursor;
}

Snapshot *replay_snapshot(const Replay *replay, StepNumber since) {
    return snapshot_builder_build(replay->builder, since);
}

GArray *replay_running_rows(const Replay *replay, StepNumber since) {
    return snapshot_builder_running_rows(replay->builder, since);
}

const Call *replay_call(const Replay *replay, unsigned up) {
    const Shadow *shadow = replay->shadow;
    uint32_t index = shadow->top ? shadow->top->call : NO_CALL;
    for (; up > 0 && index != NO_CALL; up--)
        index = shadow_call(shadow, index)->parent;
    return index == NO_CALL ? NULL : shadow_call(shadow, index);
}

RegisterState replay_register(const Replay *replay, Register reg) {
    const Shadow *shadow = replay->shadow;
    const RegisterShadow *state = &shadow->registers[reg];
    if (reg == shadow->arch->pc)
        return (RegisterState){true, true, true, .size = shadow->arch->word, .step = shadow->done};
    return (RegisterState){
        .is_set = state->size > 0,
        .is_defined = state->size > 0 && !bits_truncate(state->meta.undefined, state->size),
        .is_pointer = tag_is_pointer(state->meta.lanes[0]),
        .is_callers = shadow->top && register_in(shadow->top->untouched, reg),
        .size = state->size,
        .step = state->step,
        .writer = state->writer,
    };
}

static Role role_of_cell(const Shadow *shadow, const ShadowCell *cell) {
    switch (cell->purpose) {
    case CELL_CANARY:
        return ROLE_CANARY;
    case CELL_RETURN:
        return ROLE_RETURN_ADDRESS;
    case CELL_SAVED:
        return ROLE_SAVED_REGISTER;
    case CELL_PLAIN:
        if (cell->note && shadow->tables->sites[cell->note - 1].stores_argument)
            return ROLE_ARGUMENT;
        return ROLE_TEMPORARY;
    default:
        return ROLE_TEMPORARY;
    }
}

static void describe_object(const Shadow *shadow, const LocatedObject *located, Range range,
                            Place *place) {
    LocatedObject part;
    place->role = ROLE_VARIABLE;
    place->name = place_part_name(shadow, located, range, &part);
    place->type = part.type;
    place->is_whole = part.address == range.start &&
                      (part.type ? part.address + part.type->size : part.range.end) == range.end;
    place->is_stale |= object_is_gone(shadow, located);
    if (located->call != NO_CALL)
        place->owner = shadow_call(shadow, located->call);
}

static void describe_named_slot(const Shadow *shadow, uint64_t address, Place *place) {
    const ShadowCell *cell = cells_at(&shadow->cells, address);
    uint32_t owner = stack_owner(shadow, address);
    bool is_waiting = owner == NO_CALL && shadow->top && address < shadow->top->cfa;
    if (cell->purpose == CELL_START)
        place->name = place_start_name(cell->note);
    else
        place->name =
            g_strdup(place_slot_name(shadow, is_waiting ? shadow->top->call : owner, address));
    place->is_whole = place->name != NULL;
    place->role = place->name ? ROLE_VARIABLE : place->role;
}

/* What is below the stack was written for a frame that is gone. */
static void sample_anywhere(const Shadow *shadow, Range range, Sample *sample) {
    Lifetime past = {0, shadow->done};
    bool is_stale = shadow_on_stack(shadow, range.start) && stack_is_popped(shadow, range.start);
    sample_memory(shadow, range, is_stale ? &past : NULL, sample);
}

static void describe_stack(const Shadow *shadow, uint64_t address, Place *place) {
    const ShadowCell *cell = cells_at(&shadow->cells, address);
    uint32_t owner = stack_owner(shadow, address);
    Lifetime past = {0, shadow->done};
    place->is_stale = stack_is_popped(shadow, address);
    place->in_red_zone = address < shadow_sp(shadow) && !place->is_stale;
    place->owner = owner == NO_CALL ? NULL : shadow_call(shadow, owner);
    if (!byte_is_written(shadow, address, place->is_stale ? &past : NULL))
        return;
    place->role = role_of_cell(shadow, cell);
    place->saved = cell->purpose == CELL_SAVED ? (Register)cell->note : NO_REGISTER;
}

void replay_place(const Replay *replay, uint64_t address, uint64_t size, Place *place) {
    const Shadow *shadow = replay->shadow;
    Range range = {address, address + size};
    Sample sample;
    LocatedObject located;
    *place = (Place){trace_area(shadow->trace, address), ROLE_UNUSED, .saved = NO_REGISTER};
    if (place->area == AREA_NONE)
        return;
    sample_anywhere(shadow, range, &sample);
    place->is_defined = sample_is_defined(&sample, 0, sample.size);
    for (unsigned i = 0; i < sample.size; i++)
        place->is_damaged |= (cells_mark(&shadow->cells, address + i) & MARK_DAMAGED) != 0;
    if (shadow_on_stack(shadow, address))
        describe_stack(shadow, address, place);
    if (place->role >= ROLE_RETURN_ADDRESS && place->role <= ROLE_CANARY && !place->is_stale)
        return;
    if (object_holding(shadow, address, &located) && range.end <= located.range.end &&
        !(located.variable && located.variable->is_artificial))
        describe_object(shadow, &located, range, place);
    else if (shadow_on_stack(shadow, address))
        describe_named_slot(shadow, address, place);
}

void place_clear(Place *place) {
    g_clear_pointer(&place->name, g_free);
}

static char *text_of(const Replay *replay, const Sample *sample, const Type *type) {
    Viewer viewer = viewer_of(replay->shadow, replay->shadow->top);
    return value_text(&viewer, sample, type);
}

char *replay_register_text(const Replay *replay, Register reg, unsigned offset, unsigned size,
                           const Type *type) {
    const Shadow *shadow = replay->shadow;
    Sample sample = {0};
    if (!shadow->registers[reg].size)
        return NULL;
    /* The x87 holds every float in its own format. */
    if (shadow->arch->registers[reg].bank == BANK_X87) {
        size = shadow->arch->registers[reg].size;
        sample_put_register(shadow, reg, 0, size, 0, &sample);
        if (type && type->kind == TYPE_FLOAT && type->size < size &&
            sample_is_defined(&sample, 0, size))
            return float_text_narrowed(shadow->values[reg], type->size);
        return text_of(replay, &sample, NULL);
    }
    sample_put_register(shadow, reg, offset, size, 0, &sample);
    return text_of(replay, &sample, type);
}

/* The trace knows a library's own memory only where the example has read or written it. */
static bool is_in_trace(const Shadow *shadow, uint64_t address) {
    Area area = trace_area(shadow->trace, address);
    LocatedObject located;
    for (unsigned i = 0; i < MIN(shadow->touch_count, RECENT_TOUCHES); i++)
        if (range_holds(shadow->touches[i].range, address))
            return true;
    return area == AREA_HEAP ? object_holding(shadow, address, &located)
                             : area != AREA_LIBRARY && area != AREA_NONE;
}

char *replay_memory_text(const Replay *replay, uint64_t address, uint64_t size, const Type *type) {
    Sample sample;
    if (!is_in_trace(replay->shadow, address))
        return NULL;
    sample_anywhere(replay->shadow, (Range){address, address + size}, &sample);
    return text_of(replay, &sample, type);
}

char *replay_bytes_text(const Replay *replay, const void *bytes, uint64_t size, const Type *type) {
    Sample sample = {0};
    sample_put_bytes(bytes, size, 0, &sample);
    return text_of(replay, &sample, type);
}
