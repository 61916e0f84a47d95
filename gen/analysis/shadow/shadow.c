#include "analysis/shadow/shadow.h"

#include <string.h>

#include "analysis/calls/calls.h"
#include "analysis/calls/entry.h"
#include "analysis/calls/library.h"
#include "analysis/hazards/findings.h"
#include "analysis/hazards/hazards.h"
#include "analysis/hazards/homework.h"
#include "analysis/shadow/flow.h"

static Shadow *shadow_at_start(const Analysis *analysis, TiedObjects *tied_objects) {
    Shadow *shadow = g_new0(Shadow, 1);
    shadow->analysis = analysis;
    shadow->tables = analysis->tables;
    shadow->trace = analysis->trace;
    shadow->arch = analysis->image->arch;
    shadow->cursor = cursor_new(analysis->trace);
    shadow->values = cursor_registers(shadow->cursor);
    shadow->lowest_use = UINT64_MAX;
    shadow->threads = g_array_new(FALSE, FALSE, sizeof(WaitingThread));
    shadow->tied_objects = tied_objects;
    cells_init(&shadow->cells, NULL);
    return shadow;
}

Shadow *shadow_new(const Analysis *analysis) {
    return shadow_at_start(analysis, tied_objects_new(analysis->tables->tied_objects));
}

Shadow *shadow_new_recording(Analysis *analysis) {
    Shadow *shadow = shadow_at_start(analysis, analysis->tables->tied_objects);
    shadow->recording = analysis;
    return shadow;
}

static WaitingThread *waiting(Shadow *shadow, unsigned thread) {
    return &g_array_index(shadow->threads, WaitingThread, thread);
}

Shadow *shadow_copy(const Shadow *shadow) {
    Shadow *copy = g_memdup2(shadow, sizeof *shadow);
    copy->recording = NULL;
    copy->record = NULL;
    copy->leaks = NULL;
    copy->has_damage = false;
    copy->cursor = cursor_copy(shadow->cursor);
    copy->values = cursor_registers(copy->cursor);
    copy->top = frame_copy(shadow->tables, shadow->top);
    copy->threads = g_array_copy(shadow->threads);
    for (unsigned i = 0; i < copy->threads->len; i++)
        waiting(copy, i)->top = frame_copy(shadow->tables, waiting(copy, i)->top);
    copy->tied_objects = tied_objects_new(shadow->tables->tied_objects);
    cells_init(&copy->cells, &shadow->cells);
    return copy;
}

void shadow_free(Shadow *shadow) {
    if (!shadow->recording)
        tied_objects_free(shadow->tied_objects);
    cells_clear(&shadow->cells);
    for (unsigned i = 0; i < shadow->threads->len; i++)
        frame_release(waiting(shadow, i)->top);
    g_array_unref(shadow->threads);
    frame_release(shadow->top);
    cursor_free(shadow->cursor);
    g_free(shadow);
}

void shadow_switch_thread(Shadow *shadow, ThreadNumber thread) {
    static const WaitingThread unstarted = {.lowest_use = UINT64_MAX};
    while (shadow->threads->len <= MAX(thread, shadow->thread))
        g_array_append_val(shadow->threads, unstarted);
    WaitingThread *old = waiting(shadow, shadow->thread), *next = waiting(shadow, thread);
    *old =
        (WaitingThread){.top = shadow->top, .base = shadow->base, .lowest_use = shadow->lowest_use};
    memcpy(old->registers, shadow->registers, sizeof old->registers);
    memcpy(shadow->registers, next->registers, sizeof next->registers);
    shadow->top = g_steal_pointer(&next->top);
    shadow->base = next->base;
    shadow->lowest_use = next->lowest_use;
    shadow->thread = thread;
}

const Frame *shadow_top_of(const Shadow *shadow, ThreadNumber thread) {
    return thread == shadow->thread ? shadow->top
                                    : g_array_index(shadow->threads, WaitingThread, thread).top;
}

const Frame *shadow_frame_holding(const Shadow *shadow, uint64_t address) {
    const Frame *frame = frame_holding(shadow->top, address);
    for (unsigned i = 0; !frame && i < shadow->threads->len; i++)
        frame = frame_holding(shadow_top_of(shadow, i), address);
    return frame;
}

const Frame *shadow_frame_of_call(const Shadow *shadow, uint32_t call) {
    return call == NO_CALL
               ? NULL
               : frame_of_call(shadow_top_of(shadow, shadow_call(shadow, call)->thread), call);
}

void shadow_set_register(Shadow *shadow, Register reg, unsigned size, ProvenanceTag tag) {
    bool is_entry = shadow->record->kind == RECORD_ENTRY;
    shadow->registers[reg] = (RegisterShadow){
        .meta = shadow_value_of(0, tag),
        .writer = is_entry ? NULL : shadow->record->instruction,
        .step = is_entry ? 0 : shadow->step,
        .size = size,
    };
}

void shadow_unset_registers(Shadow *shadow, RegisterSet set) {
    set &= ~register_bit(shadow->arch->sp) & ~register_bit(shadow->arch->pc);
    set &= ~arch_runtime_registers(shadow->arch);
    for (Register reg = 0; reg < shadow->arch->register_count; reg++)
        if (register_in(set, reg))
            shadow->registers[reg] = (RegisterShadow){.meta.undefined = ~(Bits)0};
}

bool shadow_call_ended(const Shadow *shadow, uint32_t call) {
    StepNumber leave = shadow_call(shadow, call)->leave;
    return leave && leave <= shadow->done;
}

bool shadow_block_freed(const Shadow *shadow, uint32_t block) {
    StepNumber freed = tables_block(shadow->tables, block)->freed;
    return freed && freed <= shadow->done;
}

bool shadow_block_lost(const Shadow *shadow, uint32_t block) {
    StepNumber lost = tables_block(shadow->tables, block)->lost;
    return lost && lost <= shadow->done;
}

uint64_t shadow_read_word(const Shadow *shadow, uint64_t address) {
    uint64_t word = 0;
    cursor_read(shadow->cursor, address, shadow->arch->word, &word);
    return word;
}

static void advance_instruction(Shadow *shadow, const Record *record) {
    uint64_t old_sp = shadow_sp(shadow);
    bool happened = record->outcome != OUTCOME_FAULTED;
    calls_before_step(shadow);
    if (shadow->recording && shadow->top->function && shadow->top->facts->is_plain)
        findings_check_step(shadow);
    if (G_LIKELY(happened))
        flow_follow(shadow);
    else
        flow_check_faulted(shadow);
    if (G_UNLIKELY(shadow->site->copy_place) && shadow->recording && happened)
        hazards_check_expanded_copy(shadow);
    cursor_apply(shadow->cursor);
    shadow->done = shadow->step;
    if (G_LIKELY(happened))
        calls_after_step(shadow, old_sp);
}

void shadow_advance(Shadow *shadow, const Record *record) {
    shadow->record = record;
    shadow->step = record->step;
    shadow->site = &shadow->tables->sites[record->instruction->index];
    if (G_UNLIKELY(!shadow->site->instruction))
        tables_fill_site(shadow->recording->tables, record->instruction);
    if (G_UNLIKELY(record->thread != shadow->thread))
        shadow_switch_thread(shadow, record->thread);
    if (G_UNLIKELY(record->kind == RECORD_ENTRY)) {
        if (record_is_switch(record))
            cursor_apply(shadow->cursor);
        else
            entry_follow(shadow);
        return;
    }
    if (G_UNLIKELY(!shadow->top))
        calls_push_stray(shadow);
    if (shadow->recording && shadow->top->function &&
        G_UNLIKELY(shadow->top->facts->is_hand_written))
        homework_follow_step(shadow);
    if (G_LIKELY(record->kind == RECORD_INSTRUCTION))
        advance_instruction(shadow, record);
    else
        library_follow(shadow);
}
