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
    words_init(&narrator->words, analysis->templates, analysis->image,
               analysis->options->view.syntax);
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

static uint64_t read_register(const StepContext *context, Register reg) {
    return (uint64_t)cursor_registers(replay_cursor(context->replay))[reg];
}

/* After an overflow has bent the frame pointer, `rbp-0x4` is no longer the variable it was. */
static const Meaning *trusted_meaning(StepContext *context) {
    const Meaning *meaning = meaning_of(context->narrator->meanings, context->instruction);
    const Arch *arch = context->arch;
    bool is_bent = meaning->fp &&
                   trace_area(context->narrator->analysis->trace, context->fp_before) != AREA_STACK;
    if (meaning->fp && meaning->sp && !meaning->is_realigned)
        is_bent |= meaning->fp - meaning->sp != context->fp_before - context->sp_before;
    if (!is_bent && meaning->operation != OP_OTHER)
        return meaning;
    Meaning *bare = &context->narrator->bare;
    *bare = (Meaning){.operation = context->instruction->operation};
    bare->is_call = bare->operation == OP_CALL;
    bool sets_sp = context->instruction->dst[0].kind == OPERAND_REGISTER &&
                   context->instruction->dst[0].reg == arch->sp;
    bare->act = sets_sp ? ACT_MOVE_STACK : ACT_PLAIN;
    return bare;
}

static const Type *source_type(const StepContext *context, unsigned i) {
    const Instruction *instruction = context->instruction;
    const Meaning *meaning = context->meaning;
    Operation operation = meaning->operation;
    const Type *type = term_type(meaning->src[i]);
    bool copies = operation_is(operation, TRAIT_COPIES);
    if (!type && copies && i < 2)
        type = meaning_type(meaning, i);
    if (!type && operation == OP_COMPARE && i < 2)
        type = term_type(meaning->src[1 - i]);
    if (!type && operation == OP_ZERO_EXTEND)
        type = image_scalar_type(context->narrator->image, TYPE_INTEGER, instruction->src[i].size,
                                 false);
    Number number = operation == OP_CONVERT ? instruction->source_number : instruction->number;
    return value_type_for(context->narrator->image, type, number, instruction->src[i].size);
}

static const Type *destination_type(const StepContext *context, unsigned i) {
    return value_type_held(context->narrator->image, meaning_type(context->meaning, i),
                           context->instruction->number, &context->instruction->dst[i]);
}

static void begin(StepContext *context, Narrator *narrator, StepNumber step) {
    Telling *telling = &narrator->telling;
    words_reset(&narrator->words);
    g_ptr_array_set_size(telling->notes, 0);
    *telling = (Telling){.notes = telling->notes, .record = replay_seek(narrator->replay, step)};
    *context = (StepContext){.narrator = narrator,
                             .words = &narrator->words,
                             .arch = narrator->arch,
                             .replay = narrator->replay,
                             .telling = telling,
                             .record = telling->record,
                             .entry = replay_entry(narrator->replay),
                             .instruction = telling->record->instruction,
                             .call = replay_call(narrator->replay, 0),
                             .caller = replay_call(narrator->replay, 1)};
    context->function = context->call ? words_code(context->words, context->call->function->name)
                                      : SAY(context->words, "name.this-code");
    context->sp_before = read_register(context, context->arch->sp);
    context->fp_before = read_register(context, context->arch->fp);
    context->meaning = telling->meaning = trusted_meaning(context);
    telling->call = context->call;
}

static void read_operands(StepContext *context) {
    const Instruction *instruction = context->instruction;
    const Meaning *meaning = context->meaning;
    for (unsigned i = 0; i < instruction->src_count; i++)
        context->src[i] = operand_value_read(context, &instruction->src[i], meaning->src[i],
                                             source_type(context, i));
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        const Operand *operand = &instruction->dst[i];
        context->old[i] = operand->kind == OPERAND_MEMORY
                              ? operand_value_read(context, operand, meaning->object[i],
                                                   destination_type(context, i))
                              : (OperandValue){.operand = operand};
    }
}

static void apply(StepContext *context) {
    const Instruction *instruction = context->instruction;
    const Meaning *meaning = context->meaning;
    replay_apply(context->narrator->replay);
    context->narrator->position = context->record->step;
    context->sp_after = read_register(context, context->arch->sp);
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        bool is_memory = instruction->dst[i].kind == OPERAND_MEMORY;
        context->dst[i] = operand_value_read_again(context, &context->old[i],
                                                   is_memory ? meaning->object[i] : meaning->dst[i],
                                                   destination_type(context, i));
    }
    /* The trace learns what a library keeps only as the example reads it. */
    for (unsigned i = 0; i < instruction->src_count && instruction->dst[0].kind != OPERAND_MEMORY;
         i++)
        if (context->src[i].place.area == AREA_LIBRARY &&
            context->record->outcome == OUTCOME_DONE && context->record->kind == RECORD_INSTRUCTION)
            context->src[i] = operand_value_read_again(context, &context->src[i], meaning->src[i],
                                                       source_type(context, i));
    if (register_in(instruction->writes, context->arch->flags))
        remember_comparison(context);
}

void narrator_approach(Narrator *narrator, StepNumber step) {
    StepNumber from = MAX(narrator->position + 1, step > LOOKBEHIND ? step - LOOKBEHIND : 1);
    for (StepNumber skipped = from; skipped < step; skipped++) {
        StepContext context;
        begin(&context, narrator, skipped);
        read_operands(&context);
        apply(&context);
    }
}

static const char *tell_instruction(StepContext *context) {
    Operation operation = context->meaning->operation;
    if (context->record->kind != RECORD_INSTRUCTION)
        return tell_library(context);
    if (operation == OP_SYSCALL)
        return tell_syscall(context);
    if (context->record->outcome == OUTCOME_FAULTED || context->record->outcome == OUTCOME_ENDED)
        return tell_fault(context);
    if (context->meaning->act != ACT_PLAIN)
        return tell_frame(context);
    if (context->call_text)
        return tell_call(context);
    if (operation == OP_LEAVE)
        return tell_leave(context);
    if (operation_is(operation, TRAIT_MOVES))
        return tell_move(context);
    if (operation_is(operation, TRAIT_COMPUTES))
        return tell_arithmetic(context);
    if (operation == OP_COMPARE || operation == OP_TEST)
        return tell_comparison(context);
    if (operation == OP_SET || operation == OP_SELECT || operation == OP_BRANCH)
        return tell_decision(context);
    if (operation == OP_JUMP)
        return tell_jump(context);
    return operation == OP_RETURN ? tell_return(context) : tell_effects(context);
}

static bool transfers_control(const StepContext *context) {
    const Record *record = context->record;
    Operation operation = context->instruction->operation;
    if (record->outcome == OUTCOME_FAULTED || record->outcome == OUTCOME_ENDED)
        return false;
    bool always = record->kind == RECORD_INSTRUCTION &&
                  (operation == OP_JUMP || operation == OP_CALL || operation == OP_RETURN);
    return always || record->next_pc != instruction_next(context->instruction);
}

const Telling *narrator_tell(Narrator *narrator, StepNumber step) {
    StepContext context;
    begin(&context, narrator, step);
    read_operands(&context);
    context.opening = tell_entry(&context);
    prepare_call(&context);
    prepare_return(&context);
    apply(&context);

    Telling *telling = &narrator->telling;
    telling->transferred = transfers_control(&context);
    telling->text = words_then(context.words, context.opening, tell_instruction(&context));
    telling->text = words_then(context.words, telling->text, tell_ending(&context));
    arguments_remark(&context);
    tell_notes(&context);
    callee_clear(&context.callee);
    return telling;
}
