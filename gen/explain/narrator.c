#include <inttypes.h>

#include "explain/delay_slot.h"
#include "explain/event.h"
#include "explain/flags_remark.h"
#include "explain/hijack.h"
#include "explain/tell_idiom.h"

/* Far enough back to have seen the comparison that a branch acts on. */
enum { LOOKBEHIND = 8 };

/* How much of C a step is told in. */
typedef enum { NAMES_ALL, NAMES_OF_MEMORY, NAMES_NONE } Naming;

struct Narrator {
    const Analysis *analysis;
    Meanings *meanings;
    Replay *behind, *replay; /* just before the step, and just after it */
    Inspector before, after;
    bool is_strict;
    StepNumber position; /* the last step applied */
    Pool pool;           /* that step's */
    Comparison comparison;
    Pool comparison_pool; /* that of the step that made it */
    bool noted[PHRASES_END];
    Telling telling;
};

Narrator *narrator_new(const Analysis *analysis, Meanings *meanings, bool hex) {
    Narrator *narrator = g_new0(Narrator, 1);
    narrator->analysis = analysis;
    narrator->meanings = meanings;
    narrator->replay = replay_new(analysis);
    narrator->behind = replay_new(analysis);
    narrator->before = (Inspector){narrator->behind, &narrator->pool, hex};
    narrator->after = (Inspector){narrator->replay, &narrator->pool, hex};
    narrator->is_strict = g_getenv("STACKSTEP_STRICT");
    narrator->pool = pool_new();
    narrator->comparison_pool = pool_new();
    narrator->telling.notes = g_ptr_array_new();
    return narrator;
}

void narrator_free(Narrator *narrator) {
    replay_free(narrator->behind);
    replay_free(narrator->replay);
    pool_clear(&narrator->pool);
    pool_clear(&narrator->comparison_pool);
    g_ptr_array_unref(narrator->telling.notes);
    g_free(narrator);
}

const Replay *narrator_replay(const Narrator *narrator) {
    return narrator->replay;
}

static uint64_t read_register(const StepContext *context, Register reg) {
    return (uint64_t)cursor_registers(replay_cursor(context->replay))[reg];
}

/* With no C in it, so that the step is told by its registers and bytes. */
static const Meaning *bare_meaning(StepContext *context) {
    const Instruction *instruction = context->instruction;
    bool sets_sp = instruction->dst[0].kind == OPERAND_REGISTER &&
                   instruction->dst[0].reg == context->arch->sp;
    Meaning bare = {.operation = instruction->operation,

                    .is_call = instruction->operation == OP_CALL,
                    .act = sets_sp ? ACT_MOVE_STACK : ACT_PLAIN};
    return POOL_COPY(context->pool, &bare);
}

/* After an overflow has bent the frame pointer, `rbp-0x4` is no longer the variable it was. */
static const Meaning *trusted_meaning(StepContext *context) {
    const Instruction *instruction = context->instruction;
    const Meaning *meaning = meaning_of(context->meanings, instruction);
    if (instruction_is_skipped(instruction) || hijack_voids_meaning(context, meaning))
        return bare_meaning(context);
    const Shadow *shadow = replay_shadow(context->replay);
    bool is_bent = meaning->fp && !shadow_on_stack(shadow, context->fp_before - 1);
    if (meaning->fp && meaning->sp && !meaning->is_realigned)
        is_bent |= meaning->fp - meaning->sp != context->fp_before - context->sp_before;
    bool is_opaque = meaning->operation == OP_OTHER && meaning->idiom.kind == IDIOM_NONE;
    return is_bent || is_opaque ? bare_meaning(context) : meaning;
}

/* A register keeps the value that it loaded, whatever another thread has since stored there. */
static const Meaning *without_copies(StepContext *context, const Meaning *full) {
    const Instruction *instruction = context->instruction;
    Meaning *meaning = POOL_COPY(context->pool, full);
    for (unsigned i = 0; i < MOST_OPERANDS; i++) {
        meaning->src[i] = instruction->src[i].kind == OPERAND_REGISTER ? NULL : meaning->src[i];
        meaning->dst[i] = NULL;
    }
    meaning->call = meaning->condition = NULL;
    meaning->idiom.kind = IDIOM_NONE;
    return meaning;
}

/* No claim checks a jump's condition, so just after a switch it is not put in C's terms. */
static const Meaning *meaning_for(StepContext *context, Naming naming) {
    if (naming == NAMES_NONE)
        return bare_meaning(context);
    const Meaning *meaning = trusted_meaning(context);
    StepNumber step = context->record->step;
    const ThreadSwitch *turn = trace_turn_of(context->trace, step);
    bool may_be_outdated = meaning->condition && trace_has_threads(context->trace) && turn &&
                           step - turn->step < LOOKBEHIND;
    return naming == NAMES_OF_MEMORY || may_be_outdated ? without_copies(context, meaning)
                                                        : meaning;
}

static void forget_last_step(Narrator *narrator) {
    if (narrator->comparison.step == narrator->position) {
        Pool kept = narrator->pool;
        narrator->pool = narrator->comparison_pool;
        narrator->comparison_pool = kept;
    }
    pool_empty(&narrator->pool);
    g_ptr_array_set_size(narrator->telling.notes, 0);
    narrator->telling = (Telling){.notes = narrator->telling.notes};
}

static void read_operands(StepContext *context) {
    const Instruction *instruction = context->instruction;
    const Meaning *meaning = context->meaning;
    context->types = operand_types(context->image, instruction, meaning);
    for (unsigned i = 0; i < instruction->src_count; i++)
        context->src[i] = operand_value_read(context, &instruction->src[i], meaning->src[i],
                                             context->types.src[i]);
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        const Operand *operand = &instruction->dst[i];
        context->old[i] =
            operand->kind == OPERAND_MEMORY
                ? operand_value_read(context, operand, meaning->object[i], context->types.dst[i])
                : (OperandValue){.operand = operand};
    }
}

static void begin(Narrator *narrator, StepContext *step, StepNumber number, Naming naming) {
    const Record *record = replay_seek(narrator->behind, number);
    const Image *image = narrator->analysis->trace->image;
    const Call *call = replay_call(narrator->behind, 0);
    *step = (StepContext){.pool = &narrator->pool,
                          .trace = narrator->analysis->trace,
                          .image = image,
                          .arch = image->arch,
                          .analysis = narrator->analysis,
                          .replay = narrator->behind,
                          .inspector = &narrator->before,
                          .sides = {number, &narrator->before, &narrator->after},
                          .meanings = narrator->meanings,
                          .comparison = &narrator->comparison,
                          .noted = narrator->noted,
                          .telling = &narrator->telling,
                          .record = record,
                          .entry = replay_entry(narrator->behind),
                          .instruction = record->instruction,
                          .call = call,
                          .caller = replay_call(narrator->behind, 1),
                          .convention = image_convention(image, call ? call->function : NULL),
                          .now = {number, .is_after = false}};
    if (step_is_uncalled(step))
        step->caller = NULL;
    step->function =
        call ? say_name(step->pool, call->function->name) : SAY(step->pool, PHRASE_NAME_THIS_CODE);
    step->sp_before = read_register(step, step->arch->sp);
    step->fp_before = read_register(step, step->arch->fp);
    step->meaning = meaning_for(step, naming);
    if (trace_thread_of(step->trace, narrator->comparison.step) != record->thread)
        narrator->comparison.step = 0;
    read_operands(step);
    name_end_pointer(step);
}

/* The trace learns what a library keeps only as the example reads it. */
static void read_library_sources(StepContext *context) {
    bool has_loaded = context->record->kind == RECORD_INSTRUCTION &&
                      context->record->outcome == OUTCOME_DONE &&
                      context->instruction->dst[0].kind != OPERAND_MEMORY;
    for (unsigned i = 0; has_loaded && i < context->instruction->src_count; i++)
        if (context->src[i].place.area == AREA_LIBRARY)
            context->src[i] = operand_value_read_again(
                context, &context->src[i], context->meaning->src[i], context->types.src[i]);
}

static void apply(Narrator *narrator, StepContext *context) {
    const Instruction *instruction = context->instruction;
    const Meaning *meaning = context->meaning;
    if (narrator->position != context->record->step) {
        replay_seek(narrator->replay, context->record->step);
        replay_apply(narrator->replay);
    }
    narrator->position = context->record->step;
    context->replay = narrator->replay;
    context->inspector = &narrator->after;
    context->now.is_after = true;
    context->sp_after = read_register(context, context->arch->sp);
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        bool is_memory = instruction->dst[i].kind == OPERAND_MEMORY;
        context->dst[i] = operand_value_read_again(context, &context->old[i],
                                                   is_memory ? meaning->object[i] : meaning->dst[i],
                                                   context->types.dst[i]);
    }
    read_library_sources(context);
    if (instruction->compares || register_in(instruction->writes, context->arch->flags))
        remember_comparison(context);
}

void narrator_approach(Narrator *narrator, StepNumber step) {
    StepNumber from = MAX(narrator->position + 1, step > LOOKBEHIND ? step - LOOKBEHIND : 1);
    for (StepNumber skipped = from; skipped < step; skipped++) {
        StepContext context;
        forget_last_step(narrator);
        begin(narrator, &context, skipped, NAMES_ALL);
        apply(narrator, &context);
    }
}

static bool is_stopped(const Record *record) {
    return record->outcome == OUTCOME_FAULTED || record->outcome == OUTCOME_ENDED;
}

static const Statement *tell_instruction(StepContext *context) {
    Operation operation = context->meaning->operation;
    const Statement *switching = tell_switch_of_stacks(context);
    if (switching)
        return switching;
    if (context->record->kind != RECORD_INSTRUCTION)
        return tell_library(context);
    if (operation == OP_SYSCALL)
        return tell_syscall(context);
    if (is_stopped(context->record))
        return tell_fault(context);
    if (context->meaning->act != ACT_PLAIN)
        return tell_frame(context);
    if (context->is_call)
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
    if (operation != OP_RETURN)
        return tell_effects(context);
    const Statement *pops = tell_return_pops(context);
    return SENTENCES(context->pool, pops, tell_return(context));
}

static bool transfers_control(const Record *record) {
    Operation operation = record->instruction->operation;
    bool always = record->kind == RECORD_INSTRUCTION &&
                  (operation == OP_JUMP || operation == OP_CALL || operation == OP_RETURN);
    return !is_stopped(record) &&
           (always || record->next_pc != instruction_next(record->instruction));
}

/* Gives the reason if the sentences have a false claim. */
static const char *tell(Narrator *narrator, StepNumber step, Naming naming) {
    StepContext context;
    begin(narrator, &context, step, naming);
    const Statement *entry = tell_entry(&context);
    prepare_call(&context);
    prepare_return(&context);
    const Statement *guard = tell_guard(&context);
    context.overflow_words = hijack_prepare(&context);
    apply(narrator, &context);

    Telling *telling = &narrator->telling;
    telling->record = context.record;
    telling->call = context.call;
    telling->transferred = transfers_control(context.record);
    const Statement *sentences = instruction_is_skipped(context.instruction)
                                     ? NULL
                                     : tell_idiom(&context, tell_instruction(&context));
    sentences =
        SENTENCES(context.pool, guard, tell_delay_slot(&context), sentences,
                  context.record->kind == RECORD_INSTRUCTION ? context.overflow_words : NULL);
    telling->sentences =
        SENTENCES(context.pool, entry, explain_stray_index(context.pool, context.analysis, step),
                  sentences, context.conversion, tell_ending(&context));
    arguments_remark(&context);
    remark_on_flags(&context);
    tell_notes(&context);
    callee_clear(&context.callee);
    return statement_fault(&context.sides, telling->sentences);
}

static void report_fault(const Narrator *narrator, const char *fault) {
    const Record *record = narrator->telling.record;
    g_log("stackstep", narrator->is_strict ? G_LOG_LEVEL_ERROR : G_LOG_LEVEL_DEBUG,
          "false claim in step %u, %s at 0x%" PRIx64 ": %s", (unsigned)record->step,
          record->instruction->mnemonic, record->instruction->address, fault);
}

static const char *tell_again(Narrator *narrator, StepNumber step, Naming naming) {
    narrator->telling = (Telling){.notes = narrator->telling.notes};
    narrator->comparison.step = 0;
    return tell(narrator, step, naming);
}

/* A false telling gives way to one without C's names, and that to the mnemonic alone. It is no
 * mistake of ours that a name goes out of date while its thread is interrupted. */
const Telling *narrator_tell(Narrator *narrator, StepNumber step) {
    Pool *pool = &narrator->pool;
    Telling *telling = &narrator->telling;
    forget_last_step(narrator);
    const char *fault = tell(narrator, step, NAMES_ALL);
    if (!fault)
        return telling;
    if (!trace_turn_of(narrator->analysis->trace, step))
        report_fault(narrator, fault);
    else if (!tell_again(narrator, step, NAMES_OF_MEMORY))
        return telling;
    if (tell_again(narrator, step, NAMES_NONE))
        telling->sentences =
            SAY(pool, PHRASE_EFFECT_PLAIN,
                {"mnemonic", say_name(pool, telling->record->instruction->mnemonic)});
    return telling;
}
