#include "explain/ending.h"

#include "base/limits.h"
#include "explain/step_context.h"

char *cut_reason_text(const Templates *templates, const Image *image, const Cut *cut);

enum { NULL_PAGE = 4096, SHELL_SIGNAL_BASE = 128 };

static const char *fault_key(const Trace *trace, Fault fault, uint64_t address) {
    static const char *const keys[] = {
        [FAULT_READ] = "protected",         [FAULT_WRITE] = "read-only",
        [FAULT_FETCH_UNMAPPED] = "no-code", [FAULT_FETCH_PROTECTED] = "not-executable",
        [FAULT_BAD_TARGET] = "bad-target",  [FAULT_STACK_OVERFLOW] = "stack-overflow",
        [FAULT_MISALIGNED] = "misaligned",  [FAULT_DIVIDE] = "divide",
        [FAULT_ILLEGAL] = "illegal",        [FAULT_PRIVILEGED] = "privileged",
    };
    Area area = trace_area(trace, address);
    bool is_access = fault == FAULT_READ || fault == FAULT_WRITE;
    if (is_access && address < NULL_PAGE)
        return "null";
    if (is_access && area != AREA_IMAGE)
        return "inaccessible";
    return fault == FAULT_FETCH_PROTECTED && area == AREA_STACK ? "stack-not-executable"
                                                                : keys[fault];
}

const char *ending_cause(Words *words, const Trace *trace, Fault fault, uint64_t address) {
    if (fault == FAULT_NONE)
        return NULL;
    bool depends_on_library = area_depends_on_library(trace_area(trace, address));
    return SAY(words, words_id(words, "fault", fault_key(trace, fault, address)), "address",
               depends_on_library ? SAY(words, "fault.that-address")
                                  : words_address(words, address),
               "limit", words_number(words, LIMIT_GUEST_STACK / MIB));
}

const char *ending_sentence(Words *words, const Trace *trace) {
    const Ending *ending = &trace->ending;
    StartKind start = trace->image->start_kind;
    if (ending->kind == END_CUT_SHORT)
        return SAY(
            words, "ending.cut-short", "reason",
            pool_take(&words->pool, cut_reason_text(words->templates, trace->image, &ending->cut)));
    if (ending->kind == END_EXIT)
        return SAY(words,
                   start == START_FUNCTION || start == START_LISTING ? "ending.done"
                                                                     : "ending.exit",
                   "status", words_format(words, "%d", ending->status));
    return SAY(words, "ending.signal", "signal",
               words_code(words, trace_signal_name(ending->signal)), "status",
               words_format(words, "%d", SHELL_SIGNAL_BASE + ending->signal));
}

static const OperandValue *memory_operand(const StepContext *context, bool is_write) {
    const Instruction *instruction = context->instruction;
    const OperandValue *things = is_write ? context->old : context->src;
    for (unsigned i = 0; i < (is_write ? instruction->dst_count : instruction->src_count); i++)
        if (things[i].operand->kind == OPERAND_MEMORY)
            return &things[i];
    return NULL;
}

/* What the instruction set out to do, as "read `*p`". */
static const char *attempt(StepContext *context, Fault fault) {
    Words *words = context->words;
    Operation operation = context->instruction->operation;
    const OperandValue *read = memory_operand(context, false),
                       *written = memory_operand(context, true);
    if (fault == FAULT_DIVIDE && operation == OP_DIVIDE)
        return SAY(words, "attempt.divide", "a", operand_phrase(context, &context->src[0]), "b",
                   operand_phrase(context, &context->src[1]));
    if (fault == FAULT_BAD_TARGET)
        return SAY(words, operation == OP_RETURN ? "attempt.return" : "attempt.jump");
    if (fault_is_of_instruction(fault) || (!read && !written))
        return SAY(words, "attempt.run", "mnemonic",
                   words_code(words, context->instruction->mnemonic));
    if (written && (operation == OP_CALL || operation == OP_PUSH) && fault != FAULT_READ)
        return SAY(words, operation == OP_CALL ? "attempt.call" : "attempt.push");
    bool writes = written && (fault != FAULT_READ || !read);
    return SAY(words, writes ? "attempt.write" : "attempt.read", "name",
               operand_subject(context, writes ? written : read));
}

const char *tell_fault(StepContext *context) {
    Words *words = context->words;
    const RecordDetail *detail = context->record->detail;
    sentence_brief(context, context->record->outcome == OUTCOME_FAULTED ? "fault" : "stopped",
                   NULL);
    if (!detail || context->record->outcome != OUTCOME_FAULTED)
        return SAY(words, "attempt.not-run");
    const char *signal = words_code(words, trace_signal_name(detail->signal));
    const char *cause =
        ending_cause(words, context->narrator->analysis->trace, detail->fault, detail->address);
    if (!cause)
        return SAY(words, "attempt.trap", "mnemonic",
                   words_code(words, context->instruction->mnemonic), "signal", signal);
    return SAY(words, "attempt.fails", "attempt", attempt(context, detail->fault), "cause", cause,
               "signal", signal);
}

const char *tell_ending(StepContext *context) {
    Words *words = context->words;
    const Trace *trace = context->narrator->analysis->trace;
    const Ending *ending = &trace->ending;
    if (context->record->step != trace->step_count)
        return NULL;
    bool cause_is_told =
        context->record->kind == RECORD_INSTRUCTION && context->record->outcome == OUTCOME_FAULTED;
    const char *cause = ending->kind == END_SIGNAL && !cause_is_told
                            ? ending_cause(words, trace, ending->fault, ending->address)
                            : NULL;
    return words_then(words, cause ? SAY(words, "ending.cause", "cause", cause) : NULL,
                      ending_sentence(words, trace));
}
