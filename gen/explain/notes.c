/* Notes: each idea is explained once, on the first step shown that meets it. */
#include <string.h>

#include "explain/step_context.h"

static bool has_event(const Moment *moment, EventKind kind) {
    const GArray *events = moment->narrator->analysis->events;
    for (unsigned i = 0; i < events->len; i++)
        if (g_array_index(events, Event, i).step == moment->record->step &&
            g_array_index(events, Event, i).kind == kind)
            return true;
    return false;
}

static void note_saves(Moment *moment) {
    Words *words = moment->words;
    const Term *saved = moment->meaning->dst[0];
    if (term_is(saved, TERM_CALLERS) && saved->value != moment->arch->fp)
        NOTE(moment, "note.callee-saved", "register",
             words_register_code(words, (Register)saved->value), "function", moment->function);
    bool saves_link = moment->arch->link != NO_REGISTER &&
                      register_in(moment->instruction->reads, moment->arch->link);
    if (saves_link)
        NOTE(moment, "note.link-saved", "link", words_register_code(words, moment->arch->link),
             "function", moment->function);
}

static void note_frame(Moment *moment) {
    Words *words = moment->words;
    const char *fp = words_register_code(words, moment->arch->fp);
    Act act = moment->meaning->act;
    if (act == ACT_SAVE)
        note_saves(moment);
    if (act == ACT_SET_FRAME)
        NOTE(moment, "note.frame-pointer", "fp", fp, "sp", sentence_sp(moment));
    if (act == ACT_SPILL)
        NOTE(moment, "note.spill");
    if (act == ACT_ALIGN_STACK && moment_is_compiled(moment))
        NOTE(moment, "note.realign", "function", moment->function, "sp", sentence_sp(moment));
    if (act == ACT_MOVE_STACK && moment->sp_after < moment->sp_before &&
        moment_is_compiled(moment) && !moment->meaning->fp && moment->arch->link == NO_REGISTER &&
        moment->meaning->sp)
        NOTE(moment, "note.no-frame-pointer", "function", moment->function, "fp", fp, "sp",
             sentence_sp(moment));
    bool pops_frame =
        moment->meaning->operation == OP_LEAVE ||
        (act == ACT_RESTORE && register_in(moment->instruction->writes, moment->arch->fp) &&
         moment->sp_after > moment->sp_before);
    if (pops_frame && moment->caller)
        NOTE(moment, "note.stale", "sp", sentence_sp(moment));
}

static void note_stores(Moment *moment) {
    Words *words = moment->words;
    const Thing *target = &moment->dst[0];
    if (moment->instruction->dst_count == 0 || target->operand->kind != OPERAND_MEMORY)
        return;
    if (target->place.in_red_zone)
        NOTE(moment, "note.red-zone", "sp", sentence_sp(moment), "size",
             words_number(words, moment->arch->abi.red_zone));
    if (term_is(moment->meaning->dst[0], TERM_CANARY))
        NOTE(moment, "note.canary");
    const Purpose *purpose = &moment->meaning->purpose;
    unsigned in_registers = moment->arch->abi.integer_arguments.count;
    if (purpose->kind == PURPOSE_ARGUMENT && in_registers == 0)
        NOTE(moment, "note.all-on-stack");
    else if (purpose->kind == PURPOSE_ARGUMENT && purpose->number > in_registers)
        NOTE(moment, "note.stack-arguments", "count", words_number(words, in_registers));
}

static void note_values(Moment *moment) {
    Words *words = moment->words;
    const Meaning *meaning = moment->meaning;
    if (meaning->purpose.kind == PURPOSE_VECTOR_COUNT)
        NOTE(moment, "note.variadic", "function",
             meaning->purpose.callee ? words_code(words, meaning->purpose.callee)
                                     : SAY(words, "role.next-call"));
    if (meaning->purpose.kind == PURPOSE_RESULT_ADDRESS)
        NOTE(moment, "note.hidden-pointer");
    if (meaning->operation == OP_JUMP && moment->src[0].operand->kind != OPERAND_IMMEDIATE &&
        moment_is_compiled(moment) &&
        image_function_at(words->image, moment->record->next_pc) == moment->call->function)
        NOTE(moment, "note.jump-table");
    if (meaning->operation == OP_ADDRESS && meaning->act == ACT_PLAIN)
        NOTE(moment, "note.address", "mnemonic", words_code(words, moment->instruction->mnemonic));
    if (moment->instruction->x87_depth_change > 0)
        NOTE(moment, "note.x87", "top", words_register_code(words, moment->arch->x87));
    if (meaning->object[0] && moment->instruction->dst[0].kind == OPERAND_REGISTER)
        NOTE(moment, "note.register-variable", "name",
             words_code(words, meaning->object[0]->variable->name));
    const Scope *scope =
        moment->call ? image_scope_at(moment->call->function, moment->instruction->address) : NULL;
    while (scope && !scope->inlined)
        scope = scope->parent;
    if (scope && meaning->act == ACT_PLAIN && meaning->operation != OP_RETURN)
        NOTE(moment, "note.inlined", "inlined", words_code(words, scope->inlined), "function",
             moment->function);
}

/* The instruction that the call comes back to, and what that will do with the result. */
static void note_return_address(Moment *moment) {
    Words *words = moment->words;
    uint64_t back = moment->instruction->address + moment->instruction->size;
    const Instruction *next = image_instruction_at(words->image, back);
    if (!next || image_function_at(words->image, back) != moment->call->function)
        return;
    const Meaning *meaning = meaning_of(moment->narrator->meanings, next);
    bool stores_result = next->operation == OP_MOVE && term_is(meaning->src[0], TERM_CALL);
    const char *object = stores_result ? words_term(words, meaning->object[0]) : NULL;
    const char *what = object ? SAY(words, "note.stores-result", "name", words_code(words, object))
                              : SAY(words, "note.follows-call");
    NOTE(moment, "note.return-address", "address", words_address(words, back), "function",
         moment->function, "what", what);
}

static void note_call(Moment *moment) {
    Words *words = moment->words;
    const Function *callee = moment->callee.function;
    if (moment->instruction->operation == OP_JUMP) {
        NOTE(moment, "note.tail-call");
        return;
    }
    note_return_address(moment);
    if (callee == moment->call->function)
        NOTE(moment, "note.recursion", "function", moment->function);
    unsigned alignment = moment->arch->abi.stack_alignment;
    if (moment->sp_before % alignment && moment_is_compiled(moment) &&
        !has_event(moment, EVENT_MISALIGNED_CALL))
        NOTE(moment, "note.unaligned-call", "sp", sentence_sp(moment), "alignment",
             words_number(words, alignment), "function", words_code(words, callee->name));
}

static void note_return(Moment *moment) {
    const Trace *trace = moment->narrator->analysis->trace;
    Register link = moment->arch->link, result = moment->arch->abi.integer_results.at[0];
    bool exits = moment->record->step == trace->step_count && trace->ending.kind == END_EXIT &&
                 trace->image->start_kind == START_MAIN &&
                 moment->call->function == trace->image->start;
    if (exits && (uint32_t)cursor_registers(replay_cursor(moment->replay))[result] > UINT8_MAX)
        NOTE(moment, "note.status");
    if (link != NO_REGISTER && moment->caller &&
        replay_register(moment->replay, link).step <= moment->call->enter)
        NOTE(moment, "note.leaf", "function", moment->function, "link",
             words_register_code(moment->words, link));
    else if (moment->caller)
        NOTE(moment, "note.stale", "sp", sentence_sp(moment));
}

static void note_library(Moment *moment) {
    const Record *record = moment->record;
    if (record->outcome == OUTCOME_DONE)
        NOTE(moment, "note.library");
    if (record->outcome == OUTCOME_CALLED_BACK)
        NOTE(moment, "note.callback");
    if (record->detail->allocations && record->detail->allocations->len)
        NOTE(moment, "note.heap");
}

void tell_notes(Moment *moment) {
    if (range_holds(moment->narrator->image->own_padding, moment->instruction->address))
        NOTE(moment, "note.past-the-code");
    if (moment->entry && moment->entry->cause == ENTRY_SIGNAL)
        NOTE(moment, "note.signal");
    if (moment->record->kind != RECORD_INSTRUCTION) {
        note_library(moment);
        return;
    }
    if (moment->record->outcome != OUTCOME_DONE || !moment->call)
        return;
    note_frame(moment);
    note_stores(moment);
    note_values(moment);
    if (moment->callee.function)
        note_call(moment);
    if (moment->instruction->operation == OP_RETURN)
        note_return(moment);
}
