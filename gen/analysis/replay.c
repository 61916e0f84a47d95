#include "analysis/replay.h"

#include "inspect/format.h"
#include "inspect/inspector.h"

struct Replay {
    const Analysis *analysis;
    Shadow *shadow;
    const RecordDetail *entry;
    StepNumber entry_step;
};

Replay *replay_new(const Analysis *analysis) {
    Replay *replay = g_new0(Replay, 1);
    replay->analysis = analysis;
    replay->shadow = shadow_new(analysis);
    return replay;
}

void replay_free(Replay *replay) {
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

const Shadow *replay_shadow(const Replay *replay) {
    return replay->shadow;
}

const Cursor *replay_cursor(const Replay *replay) {
    return replay->shadow->cursor;
}

GArray *replay_running_rows(const Replay *replay, StepNumber since) {
    const Analysis *analysis = replay->analysis;
    g_autoptr(Memory) memory =
        memory_read(replay, (MemoryRequest){since, MEMORY_RUNNING_FRAME,
                                            .by_word = analysis->options->view.bytes});
    g_autoptr(Snapshot) snapshot =
        snapshot_new(memory, &(RowStyle){analysis->templates, analysis->image->arch, SYNTAX_INTEL});
    GArray *slots = snapshot->frames->len
                        ? g_array_ref(((FrameView *)snapshot->frames->pdata[0])->slots)
                        : g_array_new(FALSE, FALSE, sizeof(Slot));
    for (unsigned i = 0; i < slots->len; i++)
        g_array_index(slots, Slot, i).name = g_intern_string(g_array_index(slots, Slot, i).name);
    return slots;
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

void place_clear(Place *place) {
    g_clear_pointer(&place->name, g_free);
}

#define INSPECTOR                                                                                  \
    g_auto(Pool) pool = pool_new();                                                                \
    Inspector inspector = {replay, &pool, replay->analysis->options->view.hex}

void replay_place(const Replay *replay, uint64_t address, uint64_t size, Place *place) {
    INSPECTOR;
    *place = inspect_place(&inspector, address, size);
    place->name = path_to_text(replay->analysis->templates, place->path);
    place->path = NULL;
}

char *replay_register_text(const Replay *replay, Register reg, unsigned offset, unsigned size,
                           const Type *type) {
    INSPECTOR;
    Value value = inspect_register(&inspector, reg, offset, size, type);
    return value_to_text(replay->analysis->templates, &value);
}

char *replay_memory_text(const Replay *replay, uint64_t address, uint64_t size, const Type *type) {
    INSPECTOR;
    Value value = inspect_memory(&inspector, address, size, type);
    return value_to_text(replay->analysis->templates, &value);
}

char *replay_bytes_text(const Replay *replay, const void *bytes, uint64_t size, const Type *type) {
    INSPECTOR;
    Value value = inspect_bytes(&inspector, bytes, size, type);
    return value_to_text(replay->analysis->templates, &value);
}
