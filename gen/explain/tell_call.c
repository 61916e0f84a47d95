/* Sentences for calls between the example's own functions, for returns, and for entries. */
#include "explain/hijack.h"
#include "explain/register_jobs.h"
#include "explain/stacks.h"

enum { MOST_FORMAT = 512 };

/* Where the stack arguments start, seen from just before the step. */
static uint64_t argument_base(const StepContext *context, bool is_called_already) {
    return context->sp_before + (is_called_already ? context->arch->pushed_by_call : 0);
}

static void read_format(StepContext *context, const PassedPart *part, uint64_t stack,
                        char *format) {
    const Cursor *cursor = replay_cursor(context->replay);
    uint64_t address = 0;
    if (part->reg == NO_REGISTER)
        cursor_read(cursor, stack + part->stack_offset, context->arch->word, &address);
    else
        address = (uint64_t)cursor_registers(cursor)[part->reg];
    cursor_read(cursor, address, MOST_FORMAT - 1, format);
}

/* The example's function that a call or a tail call starts, or NULL. */
static const Function *function_started(const StepContext *context) {
    const Record *record = context->record;
    Operation operation = context->instruction->operation;
    const Function *target = image_function_at(context->image, record->next_pc);
    if (!target || target->entry != record->next_pc || record->outcome != OUTCOME_DONE)
        return NULL;
    bool is_other_function = context->call && target != context->call->function;
    bool is_tail_call = operation == OP_JUMP && target->compiler_wrote && is_other_function;
    return operation == OP_CALL || is_tail_call ? target : NULL;
}

static void adopt_extra_arguments(Callee *callee, const Callee *written) {
    g_array_unref(callee->layout->arguments);
    *callee->layout = *written->layout;
    g_array_ref(callee->layout->arguments);
    callee->is_complete = written->is_complete;
}

void prepare_call(StepContext *context) {
    const Record *record = context->record;
    Callee *callee = &context->callee;
    bool by_call = context->instruction->operation == OP_CALL;
    if (record->kind != RECORD_INSTRUCTION)
        callee->name = record->detail->name;
    else if ((callee->function = function_started(context)))
        callee->name = callee->function->name;
    context->is_call = by_call || callee->name;
    if (!callee->name)
        return;
    uint64_t stack = argument_base(context, !by_call);
    if (context->instruction->operation == OP_RETURN &&
        context->instruction->stepped == context->arch->sp)
        stack += (uint64_t)context->instruction->stepped_by;
    callee_describe(callee, context->image, context->meaning->callee.type, NULL);
    if (callee->function && callee->layout && callee->function == context->meaning->callee.function)
        adopt_extra_arguments(callee, &context->meaning->callee);
    const PassedPart *part = callee_format_part(callee);
    char format[MOST_FORMAT] = {0};
    if (part && record->kind == RECORD_LIBRARY_CALL)
        read_format(context, part, stack, format);
    if (*format)
        callee_describe(callee, context->image, NULL, format);
    context->written_call = record->kind == RECORD_LIBRARY_RETURN
                                ? say_name(context->pool, callee->name)
                                : arguments_call(context, callee, context->meaning->call, stack);
}

static const Statement *travel_of(StepContext *context, const Passed *passed, unsigned number) {
    Pool *pool = context->pool;
    if (!type_is_aggregate(passed->type) || passed->part_count == 0)
        return NULL;
    const Statement *places = arguments_places(context, passed);
    PhraseId id = passed->by_reference ? PHRASE_CALL_BY_COPY
                  : places             ? PHRASE_CALL_IN_REGISTERS
                                       : PHRASE_CALL_ON_STACK;
    return SAY(pool, id, {"ordinal", say_ordinal(pool, number)},
               {"type", say_name(pool, passed->type->name)}, {"places", places},
               {"bytes", say_count(pool, passed->type->size, UNIT_BYTE)});
}

/* What is not obvious about how this call's arguments and result travel. */
static const Statement *conveyance(StepContext *context) {
    Pool *pool = context->pool;
    const CallLayout *layout = context->callee.layout;
    const Call *begun = context->callee.function ? replay_call(context->replay, 0) : NULL;
    const Statement *told =
        begun && begun->ordinal == 1 ? explain_convention(pool, begun->function) : NULL;
    for (unsigned i = 0; layout && i < layout->arguments->len; i++)
        told = SENTENCES(pool, told,
                         travel_of(context, &g_array_index(layout->arguments, Passed, i), i + 1));
    if (!layout || !layout->result.by_reference)
        return told;
    const Statement *places = arguments_places(context, &layout->result);
    return SENTENCES(pool, told,
                     SAY(pool, places ? PHRASE_CALL_HIDDEN_IN : PHRASE_CALL_HIDDEN_ON_STACK,
                         {"places", places}));
}

const Statement *tell_call(StepContext *context) {
    Pool *pool = context->pool;
    const char *name = context->callee.name;
    const Statement *callee = name ? context->written_call : SAY(pool, PHRASE_CALL_UNNAMED);
    const Statement *target = say_address(pool, context->record->next_pc);
    const Statement *back =
        say_address(pool, instruction_next(context->instruction) | context->instruction->mode);
    sentence_brief(context, PHRASE_BRIEF_JUMPED, say_name(pool, name));
    if (!operand_is(&context->src[0], OPERAND_IMMEDIATE))
        callee = SAY(pool, name ? PHRASE_CALL_THROUGH : PHRASE_CALL_POINTED_AT, {"call", callee},
                     {"pointer", operand_subject(context, &context->src[0])});
    if (context->instruction->operation == OP_JUMP)
        return SAY(pool, PHRASE_CALL_TAIL, {"call", callee}, {"target", target},
                   {"function", context->function});
    const Statement *link =
        context->arch->pushed_by_call ? NULL : say_register(pool, context->arch->link, 0);
    if (link)
        context->telling->remarks[context->arch->link] = SAY(pool, PHRASE_REMARK_RETURN_ADDRESS);
    return SENTENCES(pool,
                     SAY(pool, link ? PHRASE_CALL_LINK : PHRASE_CALL_PUSH, {"call", callee},
                         {"back", back}, {"target", target}, {"link", link}),
                     conveyance(context));
}

/* A function that lacks its `return` leaves whatever the register held before the call. */
static bool was_never_set(const StepContext *context, const Passed *result) {
    if (result->part_count == 0 || result->by_reference || context->call->function->is_optimized)
        return false;
    Register reg = result->parts[0].reg;
    bool may_hold_argument = register_in(convention_argument_registers(context->convention), reg);
    return !may_hold_argument && context->arch->registers[reg].bank == BANK_GENERAL &&
           replay_register(context->replay, reg).is_callers;
}

/* Without a prototype we cannot know that it is a result, so say only what the register holds. */
static const Statement *untyped_result(StepContext *context) {
    Register reg = context->convention->integer_results.at[0];
    RegisterState state = replay_register(context->replay, reg);
    Operand operand = {.kind = OPERAND_REGISTER, .reg = reg, .size = (uint8_t)context->arch->word};
    if (state.writer && state.writer->dst[0].kind == OPERAND_REGISTER &&
        state.writer->dst[0].reg == reg)
        operand = state.writer->dst[0];
    const Statement *value = state.is_callers ? NULL : register_content(context, &operand);
    return value ? SAY(context->pool, PHRASE_RETURN_UNTYPED, {"value", value},
                       {"places", say_operand(context->pool, &operand)})
                 : NULL;
}

void prepare_return(StepContext *context) {
    if (context->instruction->operation != OP_RETURN || !context->call)
        return;
    if (register_in(context->instruction->writes, context->convention->integer_results.at[0]))
        return; /* the return itself replaces what the register holds */
    const Function *function = context->call->function;
    if (!function->type) {
        context->result = untyped_result(context);
        return;
    }
    g_autoptr(CallLayout) layout = call_layout_new(function->type, NULL);
    context->result = was_never_set(context, &layout->result)
                          ? SAY(context->pool, PHRASE_RETURN_NEVER_SET,
                                {"places", arguments_places(context, &layout->result)})
                          : arguments_result(context, &layout->result);
}

static bool follows_call(const Image *image, uint64_t address) {
    const Instruction *instruction = image_instruction_at(image, address);
    const Instruction *before = instruction && instruction->index
                                    ? image->instructions->pdata[instruction->index - 1]
                                    : NULL;
    before = before && before->is_delay_slot ? image_slot_partner(image, before) : before;
    return before && before->operation == OP_CALL && instruction_next(before) == address;
}

const Statement *return_taking(StepContext *context) {
    Pool *pool = context->pool;
    if (!operand_is(&context->src[0], OPERAND_MEMORY))
        return SAY(pool, PHRASE_RETURN_LINK, {"link", operand_place(context, &context->src[0])});
    uint64_t more = (uint64_t)context->instruction->stepped_by -
                    context->arch->word * (1ULL + context->instruction->dst_count);
    more = context->instruction->stepped == context->arch->sp ? more : 0;
    PhraseId id = more ? PHRASE_RETURN_POP_MORE : PHRASE_RETURN_POP;
    if (step_is_uncalled(context))
        id = more ? PHRASE_HIJACK_POP_MORE : PHRASE_HIJACK_POP;
    return SAY(pool, id, {"pc", say_register(pool, context->arch->pc, 0)},
               {"bytes", say_count(pool, more, UNIT_BYTE)});
}

const Statement *tell_return(StepContext *context) {
    Pool *pool = context->pool;
    const Image *image = context->image;
    uint64_t target = context->record->next_pc;
    const Function *resumed = image_function_at(image, target);
    const Statement *taking = return_taking(context);
    bool leaves = trace_area(context->trace, target) == AREA_LIBRARY;
    bool is_in_caller = context->caller && (!resumed || resumed == context->caller->function);
    bool is_expected = leaves || (is_in_caller && follows_call(image, target));
    bool is_smashed = context->src[0].place.is_damaged || context->returns_to_overflow;
    if (!is_expected || is_smashed || step_is_uncalled(context)) {
        sentence_brief(context, PHRASE_BRIEF_STRAY, NULL);
        PhraseId astray = is_smashed ? PHRASE_RETURN_SMASHED : PHRASE_RETURN_STRAY;
        return SAY(pool, step_is_uncalled(context) ? PHRASE_HIJACK_GOES_ON : astray,
                   {"function", context->function}, {"taking", taking},
                   {"destination", sentence_destination(context, target)});
    }
    const Statement *opening = SAY(pool, context->result ? PHRASE_RETURN_WITH : PHRASE_RETURN_PLAIN,
                                   {"function", context->function}, {"result", context->result});
    const Statement *name = leaves ? NULL : say_name(pool, resumed->name);
    bool caller_is_unseen = !context->caller && start_has_unseen_caller(image->start_kind);
    PhraseId id = caller_is_unseen ? PHRASE_RETURN_TO_CALLER : PHRASE_RETURN_TO_LIBRARY;
    if (!leaves)
        id = resumed == context->call->function ? PHRASE_RETURN_TO_OUTER : PHRASE_RETURN_TO;
    sentence_brief(context, PHRASE_BRIEF_BACK, name);
    return SENTENCES(pool, opening,
                     SAY(pool, id, {"taking", taking}, {"address", say_address(pool, target)},
                         {"function", name}));
}

static PhraseId entry_phrase(const StepContext *context) {
    static const PhraseId causes[] = {[ENTRY_CONSTRUCTOR] = PHRASE_ENTRY_CONSTRUCTOR,
                                      [ENTRY_CALLBACK] = PHRASE_ENTRY_CALLBACK,
                                      [ENTRY_EXIT_HANDLER] = PHRASE_ENTRY_EXIT_HANDLER,
                                      [ENTRY_SIGNAL] = PHRASE_ENTRY_SIGNAL,
                                      [ENTRY_RESUME] = PHRASE_ENTRY_RESUME,
                                      [ENTRY_THREAD] = PHRASE_THREAD_STARTS};
    static const PhraseId starts[] = {[START_MAIN] = PHRASE_ENTRY_MAIN,
                                      [START_FUNCTION] = PHRASE_ENTRY_FUNCTION,
                                      [START_BARE] = PHRASE_ENTRY_BARE,
                                      [START_SIMULATOR] = PHRASE_ENTRY_SIMULATOR,
                                      [START_LISTING] = PHRASE_ENTRY_FUNCTION};
    EntryCause cause = context->entry->cause;
    return cause == ENTRY_START ? starts[context->image->start_kind] : causes[cause];
}

const Statement *tell_entry(StepContext *context) {
    Pool *pool = context->pool;
    const Call *call = context->call;
    const RecordDetail *entry = context->entry;
    if (!call || context->record->kind == RECORD_LIBRARY_RETURN)
        return NULL;
    bool was_just_called = call->enter + 1 == context->record->step && !call->from_outside;
    if (was_just_called && step_is_uncalled(context))
        return hijack_tell_arrival(context);
    if (!entry)
        return was_just_called ? SAY(pool, PHRASE_ENTRY_BEGINS, {"function", context->function})
                               : NULL;
    g_auto(Callee) callee = {.name = call->function->name, .function = call->function};
    callee_describe(&callee, context->image, NULL, NULL);
    PhraseId id = entry_phrase(context);
    bool has_arguments = callee.layout && callee.layout->arguments->len;
    bool shows_arguments = has_arguments && id != PHRASE_ENTRY_RESUME && id != PHRASE_ENTRY_MAIN;
    const Statement *function =
        shows_arguments ? arguments_call(context, &callee, NULL, argument_base(context, true))
                        : context->function;
    const Statement *library =
        entry->name ? say_name(pool, entry->name) : SAY(pool, PHRASE_ENTRY_LIBRARY);
    const Statement *signal =
        entry->signal ? say_name(pool, trace_signal_name(entry->signal)) : NULL;
    return SENTENCES(
        pool, SAY(pool, id, {"function", function}, {"library", library}, {"signal", signal}),
        entry->cause == ENTRY_SIGNAL ? say_handlers_stack(context->inspector) : NULL);
}
