#include <string.h>

#include "explain/step_context.h"

/* Far enough back to have seen the comparison that a branch acts on. */
enum { LOOKBEHIND = 8 };

Narrator *narrator_new(const Analysis *analysis, Meanings *meanings) {
    Narrator *narrator = g_new0(Narrator, 1);
    narrator->analysis = analysis;
    narrator->image = analysis->image;
    narrator->arch = analysis->image->arch;
    narrator->meanings = meanings;
    narrator->replay = replay_new(analysis);
    narrator->noted = g_hash_table_new(g_str_hash, g_str_equal);
    narrator->telling.notes = g_ptr_array_new();
    words_init(&narrator->words, analysis->templates, analysis->image, analysis->options->syntax);
    return narrator;
}

void narrator_free(Narrator *narrator) {
    comparison_clear(&narrator->comparison);
    replay_free(narrator->replay);
    g_hash_table_unref(narrator->noted);
    g_ptr_array_unref(narrator->telling.notes);
    words_clear(&narrator->words);
    g_free(narrator);
}

const Replay *narrator_replay(const Narrator *narrator) {
    return narrator->replay;
}

static uint64_t read_register(const Moment *moment, Register reg) {
    return (uint64_t)cursor_registers(replay_cursor(moment->replay))[reg];
}

/* After an overflow has bent the frame pointer, `rbp-0x4` is no longer the variable it was. */
static const Meaning *trusted_meaning(Moment *moment) {
    const Meaning *meaning = meaning_of(moment->narrator->meanings, moment->instruction);
    const Arch *arch = moment->arch;
    bool is_bent = meaning->fp &&
                   trace_area(moment->narrator->analysis->trace, moment->fp_before) != AREA_STACK;
    if (meaning->fp && meaning->sp && !meaning->is_realigned)
        is_bent |= meaning->fp - meaning->sp != moment->fp_before - moment->sp_before;
    if (!is_bent && meaning->operation != OP_OTHER)
        return meaning;
    Meaning *bare = &moment->narrator->bare;
    *bare = (Meaning){.operation = moment->instruction->operation};
    bare->is_call = bare->operation == OP_CALL;
    bool sets_sp = moment->instruction->dst[0].kind == OPERAND_REGISTER &&
                   moment->instruction->dst[0].reg == arch->sp;
    bare->act = sets_sp ? ACT_MOVE_STACK : ACT_PLAIN;
    return bare;
}

static const Type *source_type(const Moment *moment, unsigned i) {
    const Instruction *instruction = moment->instruction;
    const Meaning *meaning = moment->meaning;
    Operation operation = meaning->operation;
    const Type *type = term_type(meaning->src[i]);
    bool copies = operation >= OP_MOVE && operation <= OP_POP;
    if (!type && copies && i < 2)
        type = meaning_type(meaning, i);
    if (!type && operation == OP_COMPARE && i < 2)
        type = term_type(meaning->src[1 - i]);
    if (!type && operation == OP_ZERO_EXTEND)
        type = image_scalar_type(moment->narrator->image, TYPE_INTEGER, instruction->src[i].size,
                                 false);
    Number number = operation == OP_CONVERT ? instruction->source_number : instruction->number;
    return value_type_for(moment->narrator->image, type, number, instruction->src[i].size);
}

static const Type *destination_type(const Moment *moment, unsigned i) {
    return value_type_held(moment->narrator->image, meaning_type(moment->meaning, i),
                           moment->instruction->number, &moment->instruction->dst[i]);
}

static void begin(Moment *moment, Narrator *narrator, StepNumber step) {
    Telling *telling = &narrator->telling;
    words_reset(&narrator->words);
    g_ptr_array_set_size(telling->notes, 0);
    *telling = (Telling){.notes = telling->notes, .record = replay_seek(narrator->replay, step)};
    *moment = (Moment){.narrator = narrator,
                       .words = &narrator->words,
                       .arch = narrator->arch,
                       .replay = narrator->replay,
                       .telling = telling,
                       .record = telling->record,
                       .entry = replay_entry(narrator->replay),
                       .instruction = telling->record->instruction,
                       .call = replay_call(narrator->replay, 0),
                       .caller = replay_call(narrator->replay, 1)};
    moment->function = moment->call ? words_code(moment->words, moment->call->function->name)
                                    : SAY(moment->words, "name.this-code");
    moment->sp_before = read_register(moment, moment->arch->sp);
    moment->fp_before = read_register(moment, moment->arch->fp);
    moment->meaning = telling->meaning = trusted_meaning(moment);
    telling->call = moment->call;
}

static void read_operands(Moment *moment) {
    const Instruction *instruction = moment->instruction;
    const Meaning *meaning = moment->meaning;
    for (unsigned i = 0; i < instruction->src_count; i++)
        moment->src[i] =
            thing_read(moment, &instruction->src[i], meaning->src[i], source_type(moment, i));
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        const Operand *operand = &instruction->dst[i];
        moment->old[i] =
            operand->kind == OPERAND_MEMORY
                ? thing_read(moment, operand, meaning->object[i], destination_type(moment, i))
                : (Thing){.operand = operand};
    }
}

static void apply(Moment *moment) {
    const Instruction *instruction = moment->instruction;
    const Meaning *meaning = moment->meaning;
    replay_apply(moment->narrator->replay);
    moment->narrator->position = moment->record->step;
    moment->sp_after = read_register(moment, moment->arch->sp);
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        bool is_memory = instruction->dst[i].kind == OPERAND_MEMORY;
        moment->dst[i] = thing_read_again(moment, &moment->old[i],
                                          is_memory ? meaning->object[i] : meaning->dst[i],
                                          destination_type(moment, i));
    }
    /* The trace learns what a library keeps only as the example reads it. */
    for (unsigned i = 0; i < instruction->src_count && instruction->dst[0].kind != OPERAND_MEMORY;
         i++)
        if (moment->src[i].place.area == AREA_LIBRARY && moment->record->outcome == OUTCOME_DONE &&
            moment->record->kind == RECORD_INSTRUCTION)
            moment->src[i] =
                thing_read_again(moment, &moment->src[i], meaning->src[i], source_type(moment, i));
    if (register_in(instruction->writes, moment->arch->flags))
        remember_comparison(moment);
}

void narrator_approach(Narrator *narrator, StepNumber step) {
    StepNumber from = MAX(narrator->position + 1, step > LOOKBEHIND ? step - LOOKBEHIND : 1);
    for (StepNumber skipped = from; skipped < step; skipped++) {
        Moment moment;
        begin(&moment, narrator, skipped);
        read_operands(&moment);
        apply(&moment);
    }
}

static const char *tell_instruction(Moment *moment) {
    Operation operation = moment->meaning->operation;
    if (moment->record->kind != RECORD_INSTRUCTION)
        return tell_library(moment);
    if (operation == OP_SYSCALL)
        return tell_syscall(moment);
    if (moment->record->outcome == OUTCOME_FAULTED || moment->record->outcome == OUTCOME_ENDED)
        return tell_fault(moment);
    if (moment->meaning->act != ACT_PLAIN)
        return tell_frame(moment);
    if (moment->call_text)
        return tell_call(moment);
    if (operation == OP_LEAVE)
        return tell_leave(moment);
    if (operation >= OP_MOVE && operation <= OP_COPY)
        return tell_move(moment);
    if (operation >= OP_ADD && operation <= OP_INSERT_BITS)
        return tell_arithmetic(moment);
    if (operation == OP_COMPARE || operation == OP_TEST)
        return tell_comparison(moment);
    if (operation == OP_SET || operation == OP_SELECT || operation == OP_BRANCH)
        return tell_decision(moment);
    if (operation == OP_JUMP)
        return tell_jump(moment);
    return operation == OP_RETURN ? tell_return(moment) : tell_effects(moment);
}

static bool transfers_control(const Moment *moment) {
    const Record *record = moment->record;
    Operation operation = moment->instruction->operation;
    if (record->outcome == OUTCOME_FAULTED || record->outcome == OUTCOME_ENDED)
        return false;
    bool always = record->kind == RECORD_INSTRUCTION &&
                  (operation == OP_JUMP || operation == OP_CALL || operation == OP_RETURN);
    return always || record->next_pc != moment->instruction->address + moment->instruction->size;
}

const Telling *narrator_tell(Narrator *narrator, StepNumber step) {
    Moment moment;
    begin(&moment, narrator, step);
    read_operands(&moment);
    moment.opening = tell_entry(&moment);
    prepare_call(&moment);
    prepare_return(&moment);
    apply(&moment);

    Telling *telling = &narrator->telling;
    telling->transferred = transfers_control(&moment);
    telling->text = words_then(moment.words, moment.opening, tell_instruction(&moment));
    telling->text = words_then(moment.words, telling->text, tell_ending(&moment));
    arguments_remark(&moment);
    tell_notes(&moment);
    callee_clear(&moment.callee);
    return telling;
}
