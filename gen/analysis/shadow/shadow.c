#include "analysis/shadow/shadow.h"

#include "analysis/calls/calls.h"
#include "analysis/calls/entry.h"
#include "analysis/calls/library.h"
#include "analysis/shadow/flow.h"

Shadow *shadow_new(const Analysis *analysis) {
    Shadow *shadow = g_new0(Shadow, 1);
    shadow->analysis = analysis;
    shadow->tables = analysis->tables;
    shadow->trace = analysis->trace;
    shadow->arch = analysis->image->arch;
    shadow->cursor = cursor_new(analysis->trace);
    shadow->values = cursor_registers(shadow->cursor);
    shadow->lowest_use = UINT64_MAX;
    cells_init(&shadow->cells, NULL);
    return shadow;
}

Shadow *shadow_copy(const Shadow *shadow) {
    Shadow *copy = g_memdup2(shadow, sizeof *shadow);
    copy->recording = NULL;
    copy->record = NULL;
    copy->cursor = cursor_copy(shadow->cursor);
    copy->values = cursor_registers(copy->cursor);
    copy->top = shadow->top ? frame_copy(shadow->tables, shadow->top) : NULL;
    cells_init(&copy->cells, &shadow->cells);
    return copy;
}

void shadow_free(Shadow *shadow) {
    cells_clear(&shadow->cells);
    frame_release(shadow->top);
    cursor_free(shadow->cursor);
    g_free(shadow);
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

uint64_t shadow_read_word(const Shadow *shadow, uint64_t address) {
    uint64_t word = 0;
    cursor_read(shadow->cursor, address, shadow->arch->word, &word);
    return word;
}

static void advance_instruction(Shadow *shadow, const Record *record) {
    uint64_t old_sp = shadow_sp(shadow);
    bool happened = record->outcome != OUTCOME_FAULTED;
    calls_before_step(shadow);
    if (G_LIKELY(happened))
        flow_follow(shadow);
    else
        flow_check_faulted(shadow);
    cursor_apply(shadow->cursor);
    shadow->done = shadow->step;
    if (G_LIKELY(happened))
        calls_after_step(shadow, old_sp);
}

void shadow_advance(Shadow *shadow, const Record *record) {
    shadow->record = record;
    shadow->step = record->step;
    shadow->site = tables_site(shadow->tables, record->instruction);
    if (G_UNLIKELY(record->kind == RECORD_ENTRY)) {
        entry_follow(shadow);
        return;
    }
    if (G_UNLIKELY(!shadow->top))
        calls_push_stray(shadow);
    if (G_LIKELY(record->kind == RECORD_INSTRUCTION))
        advance_instruction(shadow, record);
    else
        library_follow(shadow);
}
