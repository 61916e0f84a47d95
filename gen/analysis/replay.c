#include "analysis/replay.h"

struct Replay {
    const Analysis *analysis;
    Shadow *shadow;
    ArrayTypes *array_types;
    const RecordDetail *entry;
    StepNumber entry_step;
};

Replay *replay_new(const Analysis *analysis) {
    Replay *replay = g_new0(Replay, 1);
    replay->analysis = analysis;
    replay->array_types = array_types_new(analysis->tables->array_types);
    replay->shadow = shadow_new(analysis, replay->array_types);
    return replay;
}

void replay_free(Replay *replay) {
    shadow_free(replay->shadow);
    array_types_unref(replay->array_types);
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
    replay->shadow = best ? shadow_copy(best, replay->array_types)
                          : shadow_new(replay->analysis, replay->array_types);
}

const Record *replay_seek(Replay *replay, StepNumber step) {
    skip_to_checkpoint(replay, step);
    Shadow *shadow = replay->shadow;
    const Record *record = NULL;
    while ((record = cursor_peek(shadow->cursor)) &&
           (record->step < step || record->kind == RECORD_ENTRY)) {
        if (record->kind == RECORD_ENTRY && !record_is_switch(record)) {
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
