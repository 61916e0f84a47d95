/* Notes: each idea is explained once, on the first step shown that meets it. */
#include <string.h>

#include "explain/step_context.h"

static bool has_event(const StepContext *context, EventKind kind) {
    const GArray *events = context->narrator->analysis->events;
    for (unsigned i = 0; i < events->len; i++)
        if (g_array_index(events, Event, i).step == context->record->step &&
            g_array_index(events, Event, i).kind == kind)
            return true;
    return false;
}

static void note_saves(StepContext *context) {
    Words *words = context->words;
    const Term *saved = context->meaning->dst[0];
    if (term_is(saved, TERM_CALLERS) && saved->value != context->arch->fp)
        NOTE(context, "note.callee-saved", "register",
             words_register_code(words, (Register)saved->value), "function", context->function);
    bool saves_link = register_in(context->instruction->reads, context->arch->link);
    if (saves_link)
        NOTE(context, "note.link-saved", "link", words_register_code(words, context->arch->link),
             "function", context->function);
}

static void note_frame(StepContext *context) {
    Words *words = context->words;
    const char *fp = words_register_code(words, context->arch->fp);
    Act act = context->meaning->act;
    if (act == ACT_SAVE)
        note_saves(context);
    if (act == ACT_SET_FRAME)
        NOTE(context, "note.frame-pointer", "fp", fp, "sp", sentence_sp(context));
    if (act == ACT_SPILL)
        NOTE(context, "note.spill");
    if (act == ACT_ALIGN_STACK && step_is_compiled(context))
        NOTE(context, "note.realign", "function", context->function, "sp", sentence_sp(context));
    if (act == ACT_MOVE_STACK && context->sp_after < context->sp_before &&
        step_is_compiled(context) && !context->meaning->fp && context->arch->fp_tops_frame &&
        context->meaning->sp)
        NOTE(context, "note.no-frame-pointer", "function", context->function, "fp", fp, "sp",
             sentence_sp(context));
    bool pops_frame =
        context->meaning->operation == OP_LEAVE ||
        (act == ACT_RESTORE && register_in(context->instruction->writes, context->arch->fp) &&
         context->sp_after > context->sp_before);
    if (pops_frame && context->caller)
        NOTE(context, "note.stale", "sp", sentence_sp(context));
}

static void note_stores(StepContext *context) {
    Words *words = context->words;
    const OperandValue *target = &context->dst[0];
    if (context->instruction->dst_count == 0 || target->operand->kind != OPERAND_MEMORY)
        return;
    if (target->place.in_red_zone)
        NOTE(context, "note.red-zone", "sp", sentence_sp(context), "size",
             words_number(words, image_convention(context->narrator->analysis->trace->image,
                                                  context->call->function)
                                     ->red_zone));
    if (term_is(context->meaning->dst[0], TERM_CANARY))
        NOTE(context, "note.canary");
    const Purpose *purpose = &context->meaning->purpose;
    unsigned in_registers =
        image_convention(context->narrator->analysis->trace->image, context->call->function)
            ->integer_arguments.count;
    if (purpose->kind == PURPOSE_ARGUMENT && in_registers == 0)
        NOTE(context, "note.all-on-stack");
    else if (purpose->kind == PURPOSE_ARGUMENT && purpose->number > in_registers)
        NOTE(context, "note.stack-arguments", "count", words_number(words, in_registers));
}

static void note_values(StepContext *context) {
    Words *words = context->words;
    const Meaning *meaning = context->meaning;
    if (meaning->purpose.kind == PURPOSE_VECTOR_COUNT)
        NOTE(context, "note.variadic", "function",
             meaning->purpose.callee ? words_code(words, meaning->purpose.callee)
                                     : SAY(words, "role.next-call"));
    if (meaning->purpose.kind == PURPOSE_RESULT_ADDRESS)
        NOTE(context, "note.hidden-pointer");
    if (meaning->operation == OP_JUMP && context->src[0].operand->kind != OPERAND_IMMEDIATE &&
        step_is_compiled(context) &&
        image_function_at(words->image, context->record->next_pc) == context->call->function)
        NOTE(context, "note.jump-table");
    if (meaning->operation == OP_ADDRESS && meaning->act == ACT_PLAIN)
        NOTE(context, "note.address", "mnemonic",
             words_code(words, context->instruction->mnemonic));
    if (context->instruction->x87_depth_change > 0)
        NOTE(context, "note.x87", "top", words_register_code(words, context->arch->x87));
    if (meaning->object[0] && context->instruction->dst[0].kind == OPERAND_REGISTER)
        NOTE(context, "note.register-variable", "name",
             words_code(words, meaning->object[0]->variable->name));
    const Scope *scope =
        context->call ? image_scope_at(context->call->function, context->instruction->address)
                      : NULL;
    while (scope && !scope->inlined)
        scope = scope->parent;
    if (scope && meaning->act == ACT_PLAIN && meaning->operation != OP_RETURN)
        NOTE(context, "note.inlined", "inlined", words_code(words, scope->inlined), "function",
             context->function);
}

/* The instruction that the call comes back to, and what that will do with the result. */
static void note_return_address(StepContext *context) {
    Words *words = context->words;
    uint64_t back = instruction_next(context->instruction);
    const Instruction *next = image_instruction_at(words->image, back);
    if (!next || image_function_at(words->image, back) != context->call->function)
        return;
    const Meaning *meaning = meaning_of(context->narrator->meanings, next);
    bool stores_result = next->operation == OP_MOVE && term_is(meaning->src[0], TERM_CALL);
    const char *object = stores_result ? words_term(words, meaning->object[0]) : NULL;
    const char *what = object ? SAY(words, "note.stores-result", "name", words_code(words, object))
                              : SAY(words, "note.follows-call");
    NOTE(context, "note.return-address", "address", words_address(words, back), "function",
         context->function, "what", what);
}

static void note_call(StepContext *context) {
    Words *words = context->words;
    const Function *callee = context->callee.function;
    if (context->instruction->operation == OP_JUMP) {
        NOTE(context, "note.tail-call");
        return;
    }
    note_return_address(context);
    if (callee == context->call->function)
        NOTE(context, "note.recursion", "function", context->function);
    unsigned alignment = context->arch->stack_alignment;
    if (context->sp_before % alignment && step_is_compiled(context) &&
        !has_event(context, EVENT_MISALIGNED_CALL))
        NOTE(context, "note.unaligned-call", "sp", sentence_sp(context), "alignment",
             words_number(words, alignment), "function", words_code(words, callee->name));
}

static void note_return(StepContext *context) {
    const Trace *trace = context->narrator->analysis->trace;
    Register link = context->arch->link,
             result = image_convention(context->narrator->analysis->trace->image,
                                       context->call->function)
                          ->integer_results.at[0];
    bool exits = context->record->step == trace->step_count && trace->ending.kind == END_EXIT &&
                 trace->image->start_kind == START_MAIN &&
                 context->call->function == trace->image->start;
    if (exits && (uint32_t)cursor_registers(replay_cursor(context->replay))[result] > UINT8_MAX)
        NOTE(context, "note.status");
    if (link != NO_REGISTER && context->caller &&
        replay_register(context->replay, link).step <= context->call->enter)
        NOTE(context, "note.leaf", "function", context->function, "link",
             words_register_code(context->words, link));
    else if (context->caller)
        NOTE(context, "note.stale", "sp", sentence_sp(context));
}

static void note_library(StepContext *context) {
    const Record *record = context->record;
    if (record->outcome == OUTCOME_DONE)
        NOTE(context, "note.library");
    if (record->outcome == OUTCOME_CALLED_BACK)
        NOTE(context, "note.callback");
    if (record->detail->allocations && record->detail->allocations->len)
        NOTE(context, "note.heap");
}

void tell_notes(StepContext *context) {
    if (range_holds(context->narrator->image->own_padding, context->instruction->address))
        NOTE(context, "note.past-the-code");
    if (context->entry && context->entry->cause == ENTRY_SIGNAL)
        NOTE(context, "note.signal");
    if (context->record->kind != RECORD_INSTRUCTION) {
        note_library(context);
        return;
    }
    if (context->record->outcome != OUTCOME_DONE || !context->call)
        return;
    note_frame(context);
    note_stores(context);
    note_values(context);
    if (context->callee.function)
        note_call(context);
    if (context->instruction->operation == OP_RETURN)
        note_return(context);
}
