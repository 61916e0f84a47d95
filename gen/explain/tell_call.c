/* Sentences for calls between the example's own functions, for returns, and for entries. */
#include "explain/step_context.h"

enum { MOST_FORMAT = 512 };

/* Where the stack arguments start, seen from just before the step. */
static uint64_t argument_base(const StepContext *context, bool return_address_is_pushed) {
    bool on_stack = return_address_is_pushed && context->arch->pushed_by_call;
    return context->sp_before + (on_stack ? context->arch->word : 0);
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

void prepare_call(StepContext *context) {
    const Record *record = context->record;
    const Image *image = context->narrator->image;
    Callee *callee = &context->callee;
    Operation operation = context->instruction->operation;
    const Function *target = image_function_at(image, record->next_pc);
    if (record->kind != RECORD_INSTRUCTION) {
        callee->name = record->detail->name;
    } else if (target && target->entry == record->next_pc && record->outcome == OUTCOME_DONE &&
               (operation == OP_CALL || (operation == OP_JUMP && target->compiler_wrote &&
                                         context->call && target != context->call->function))) {
        callee->function = target;
        callee->name = target->name;
    } else if (operation == OP_CALL) {
        context->call_text = "";
    }
    if (!callee->name)
        return;
    uint64_t stack = argument_base(context, operation != OP_CALL);
    callee_describe(callee, image, context->meaning->callee.type, NULL);
    const PassedPart *part = callee_format_part(callee);
    char format[MOST_FORMAT] = {0};
    if (part && record->kind == RECORD_LIBRARY_CALL)
        read_format(context, part, stack, format);
    if (*format)
        callee_describe(callee, image, NULL, format);
    context->call_text = record->kind == RECORD_LIBRARY_RETURN
                             ? callee->name
                             : arguments_text(context, callee, stack);
}

static const char *travel_of(StepContext *context, const Passed *passed, unsigned number) {
    Words *words = context->words;
    if (!type_is_aggregate(passed->type) || passed->part_count == 0)
        return NULL;
    const char *places = arguments_places(context, passed);
    const char *id = places ? "call.in-registers" : "call.on-stack";
    if (passed->by_reference)
        id = "call.by-copy";
    return SAY(words, id, "ordinal", words_ordinal(words, number), "type",
               words_code(words, passed->type->name), "places", places, "bytes",
               words_count(words, passed->type->size, "byte"));
}

/* What is not obvious about how this call's arguments and result travel. */
static const char *conveyance(StepContext *context) {
    const CallLayout *layout = context->callee.layout;
    const char *text = NULL;
    for (unsigned i = 0; layout && i < layout->arguments->len; i++)
        text = words_then(context->words, text,
                          travel_of(context, &g_array_index(layout->arguments, Passed, i), i + 1));
    if (layout && layout->result.by_reference) {
        const char *places = arguments_places(context, &layout->result);
        text = words_then(context->words, text,
                          SAY(context->words, places ? "call.hidden-in" : "call.hidden-on-stack",
                              "places", places));
    }
    return text;
}

const char *tell_call(StepContext *context) {
    Words *words = context->words;
    const Instruction *instruction = context->instruction;
    const OperandValue *source = &context->src[0];
    const char *callee =
        context->callee.name ? words_code(words, context->call_text) : SAY(words, "call.unnamed");
    const char *target = words_address(words, context->record->next_pc);
    const char *back = words_address(words, instruction_next(instruction));
    sentence_brief(context, "jumped", context->callee.name);
    if (source->operand->kind != OPERAND_IMMEDIATE)
        callee = SAY(words, context->callee.name ? "call.through" : "call.pointed-at", "call",
                     callee, "pointer", operand_subject(context, source));
    if (instruction->operation == OP_JUMP)
        return SAY(words, "call.tail", "call", callee, "target", target, "function",
                   context->function);
    Register link = context->arch->link;
    if (link != NO_REGISTER)
        context->telling->remarks[link] = SAY(words, "remark.return-address");
    const char *text =
        SAY(words, link == NO_REGISTER ? "call.push" : "call.link", "call", callee, "back", back,
            "target", target, "link", link == NO_REGISTER ? "" : words_register_code(words, link));
    return words_then(words, text, conveyance(context));
}

/* A function that lacks its `return` leaves whatever the register held before the call. */
static bool was_never_set(const StepContext *context, const Passed *result) {
    if (result->part_count == 0 || result->by_reference)
        return false;
    Register reg = result->parts[0].reg;
    return !register_in(convention_argument_registers(image_convention(
                            context->narrator->analysis->trace->image, context->call->function)),
                        reg) &&
           replay_register(context->replay, reg).is_callers &&
           context->arch->registers[reg].bank == BANK_GENERAL &&
           !context->call->function->is_optimized;
}

void prepare_return(StepContext *context) {
    if (context->instruction->operation != OP_RETURN || !context->call)
        return;
    Words *words = context->words;
    const Function *function = context->call->function;
    if (function->type) {
        g_autoptr(CallLayout) layout = call_layout_new(function->type, NULL);
        context->result = was_never_set(context, &layout->result)
                              ? SAY(words, "return.never-set", "places",
                                    arguments_places(context, &layout->result))
                              : arguments_result(context, &layout->result);
        return;
    }
    /* Without a prototype we cannot know that it is a result, so say only what the register holds.
     */
    Register reg =
        image_convention(context->narrator->analysis->trace->image, context->call->function)
            ->integer_results.at[0];
    RegisterState state = replay_register(context->replay, reg);
    Operand operand = {.kind = OPERAND_REGISTER, .reg = reg, .size = (uint8_t)context->arch->word};
    if (state.writer && state.writer->dst[0].kind == OPERAND_REGISTER &&
        state.writer->dst[0].reg == reg)
        operand = state.writer->dst[0];
    const char *value =
        state.is_callers ? NULL : value_in_register(words, context->replay, &operand, NULL);
    if (value)
        context->result = SAY(words, "return.untyped", "value", words_value(words, value), "places",
                              words_code(words, words_operand_register(words, &operand)));
}

static bool follows_call(const Image *image, uint64_t address) {
    const Instruction *instruction = image_instruction_at(image, address);
    const Instruction *before = instruction && instruction->index
                                    ? image->instructions->pdata[instruction->index - 1]
                                    : NULL;
    return before && before->operation == OP_CALL && instruction_next(before) == address;
}

static const char *tell_stray_return(StepContext *context, const char *taking) {
    sentence_brief(context, "stray", NULL);
    return SAY(context->words, context->src[0].place.is_damaged ? "return.smashed" : "return.stray",
               "function", context->function, "taking", taking, "destination",
               sentence_destination(context, context->record->next_pc));
}

static const char *popping(StepContext *context) {
    Words *words = context->words;
    uint64_t more = (uint64_t)context->instruction->stepped_by - context->arch->word;
    return SAY(words, more ? "return.pop-more" : "return.pop", "pc",
               words_register_code(words, context->arch->pc), "bytes",
               words_count(words, more, "byte"));
}

const char *tell_return(StepContext *context) {
    Words *words = context->words;
    const Image *image = context->narrator->image;
    uint64_t target = context->record->next_pc;
    const Function *resumed = image_function_at(image, target);
    bool leaves = trace_area(context->narrator->analysis->trace, target) == AREA_LIBRARY;
    bool pops = context->src[0].operand->kind == OPERAND_MEMORY;
    const char *taking =
        pops ? popping(context)
             : SAY(words, "return.link", "link", operand_place(context, &context->src[0]));
    bool is_expected =
        leaves || (context->caller && (!resumed || resumed == context->caller->function) &&
                   follows_call(image, target));
    if (!is_expected || context->src[0].place.is_damaged)
        return tell_stray_return(context, taking);
    const char *opening =
        context->result
            ? SAY(words, "return.with", "function", context->function, "result", context->result)
            : SAY(words, "return.plain", "function", context->function);
    bool to_caller = image->start_kind == START_LISTING || image->start_kind == START_FUNCTION;
    sentence_brief(context, "back", leaves ? NULL : resumed->name);
    if (leaves)
        return words_then(
            words, opening,
            SAY(words, to_caller && !context->caller ? "return.to-caller" : "return.to-library",
                "taking", taking));
    return words_then(words, opening,
                      SAY(words,
                          resumed == context->call->function ? "return.to-outer" : "return.to",
                          "taking", taking, "address", words_address(words, target), "function",
                          words_code(words, resumed->name)));
}

static const char *entry_key(const StepContext *context) {
    static const char *const keys[] = {[ENTRY_CONSTRUCTOR] = "constructor",
                                       [ENTRY_CALLBACK] = "callback",
                                       [ENTRY_EXIT_HANDLER] = "exit-handler",
                                       [ENTRY_SIGNAL] = "signal",
                                       [ENTRY_RESUME] = "resume"};
    static const char *const starts[] = {[START_MAIN] = "main",
                                         [START_FUNCTION] = "function",
                                         [START_BARE] = "bare",
                                         [START_LISTING] = "function"};
    EntryCause cause = context->entry->cause;
    return cause == ENTRY_START ? starts[context->narrator->image->start_kind] : keys[cause];
}

const char *tell_entry(StepContext *context) {
    Words *words = context->words;
    const Call *call = context->call;
    if (!call || context->record->kind == RECORD_LIBRARY_RETURN)
        return NULL;
    if (!context->entry)
        return call->enter + 1 == context->record->step && !call->from_outside
                   ? SAY(words, "entry.begins", "function", context->function)
                   : NULL;
    g_auto(Callee) callee = {.name = call->function->name, .function = call->function};
    callee_describe(&callee, words->image, NULL, NULL);
    bool shows_arguments =
        context->entry->cause != ENTRY_RESUME && callee.layout && callee.layout->arguments->len &&
        !(context->entry->cause == ENTRY_START && words->image->start_kind == START_MAIN);
    const Meaning *own = context->meaning;
    context->meaning = &(Meaning){0}; /* the first instruction's own call is not this one */
    const char *text = shows_arguments
                           ? arguments_text(context, &callee, argument_base(context, true))
                           : callee.name;
    context->meaning = own;
    const char *library = context->entry->name ? words_code(words, context->entry->name)
                                               : SAY(words, "entry.library");
    return SAY(words, words_id(words, "entry", entry_key(context)), "function",
               words_code(words, text), "library", library, "signal",
               context->entry->signal ? words_code(words, trace_signal_name(context->entry->signal))
                                      : "");
}
