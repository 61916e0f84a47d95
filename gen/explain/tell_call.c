/* Sentences for calls between the example's own functions, for returns, and for entries. */
#include "explain/step_context.h"

enum { MOST_FORMAT = 512 };

/* Where the stack arguments start, seen from just before the step. */
static uint64_t argument_base(const Moment *moment, bool return_address_is_pushed) {
    bool on_stack = return_address_is_pushed && moment->arch->link == NO_REGISTER;
    return moment->sp_before + (on_stack ? moment->arch->word : 0);
}

static void read_format(Moment *moment, const PassedPart *part, uint64_t stack, char *format) {
    const Cursor *cursor = replay_cursor(moment->replay);
    uint64_t address = 0;
    if (part->reg == NO_REGISTER)
        cursor_read(cursor, stack + part->stack_offset, moment->arch->word, &address);
    else
        address = (uint64_t)cursor_registers(cursor)[part->reg];
    cursor_read(cursor, address, MOST_FORMAT - 1, format);
}

void prepare_call(Moment *moment) {
    const Record *record = moment->record;
    const Image *image = moment->narrator->image;
    Callee *callee = &moment->callee;
    Operation operation = moment->instruction->operation;
    const Function *target = image_function_at(image, record->next_pc);
    if (record->kind != RECORD_INSTRUCTION) {
        callee->name = record->detail->name;
    } else if (target && target->entry == record->next_pc && record->outcome == OUTCOME_DONE &&
               (operation == OP_CALL || (operation == OP_JUMP && target->compiler_wrote &&
                                         moment->call && target != moment->call->function))) {
        callee->function = target;
        callee->name = target->name;
    } else if (operation == OP_CALL) {
        moment->call_text = "";
    }
    if (!callee->name)
        return;
    uint64_t stack = argument_base(moment, operation != OP_CALL);
    callee_describe(callee, image, moment->meaning->callee.type, NULL);
    const PassedPart *part = callee_format_part(callee);
    char format[MOST_FORMAT] = {0};
    if (part && record->kind == RECORD_LIBRARY_CALL)
        read_format(moment, part, stack, format);
    if (*format)
        callee_describe(callee, image, NULL, format);
    moment->call_text = record->kind == RECORD_LIBRARY_RETURN
                            ? callee->name
                            : arguments_text(moment, callee, stack);
}

static const char *travel_of(Moment *moment, const Passed *passed, unsigned number) {
    Words *words = moment->words;
    if (!type_is_aggregate(passed->type) || passed->part_count == 0)
        return NULL;
    const char *places = arguments_places(moment, passed);
    const char *id = places ? "call.in-registers" : "call.on-stack";
    if (passed->by_reference)
        id = "call.by-copy";
    return SAY(words, id, "ordinal", words_ordinal(words, number), "type",
               words_code(words, passed->type->name), "places", places, "bytes",
               words_count(words, passed->type->size, "byte"));
}

/* What is not obvious about how this call's arguments and result travel. */
static const char *conveyance(Moment *moment) {
    const CallLayout *layout = moment->callee.layout;
    const char *text = NULL;
    for (unsigned i = 0; layout && i < layout->arguments->len; i++)
        text = words_then(moment->words, text,
                          travel_of(moment, &g_array_index(layout->arguments, Passed, i), i + 1));
    if (layout && layout->result.by_reference) {
        const char *places = arguments_places(moment, &layout->result);
        text = words_then(moment->words, text,
                          SAY(moment->words, places ? "call.hidden-in" : "call.hidden-on-stack",
                              "places", places));
    }
    return text;
}

const char *tell_call(Moment *moment) {
    Words *words = moment->words;
    const Instruction *instruction = moment->instruction;
    const Thing *source = &moment->src[0];
    const char *callee =
        moment->callee.name ? words_code(words, moment->call_text) : SAY(words, "call.unnamed");
    const char *target = words_address(words, moment->record->next_pc);
    const char *back = words_address(words, instruction->address + instruction->size);
    sentence_brief(moment, "jumped", moment->callee.name);
    if (source->operand->kind != OPERAND_IMMEDIATE)
        callee = SAY(words, moment->callee.name ? "call.through" : "call.pointed-at", "call",
                     callee, "pointer", thing_subject(moment, source));
    if (instruction->operation == OP_JUMP)
        return SAY(words, "call.tail", "call", callee, "target", target, "function",
                   moment->function);
    Register link = moment->arch->link;
    if (link != NO_REGISTER)
        moment->telling->remarks[link] = SAY(words, "remark.return-address");
    const char *text =
        SAY(words, link == NO_REGISTER ? "call.push" : "call.link", "call", callee, "back", back,
            "target", target, "link", link == NO_REGISTER ? "" : words_register_code(words, link));
    return words_then(words, text, conveyance(moment));
}

/* A function that lacks its `return` leaves whatever the register held before the call. */
static bool was_never_set(const Moment *moment, const Passed *result) {
    if (result->part_count == 0 || result->by_reference)
        return false;
    Register reg = result->parts[0].reg;
    return !register_in(abi_argument_registers(&moment->arch->abi), reg) &&
           replay_register(moment->replay, reg).is_callers &&
           moment->arch->registers[reg].bank == BANK_GENERAL &&
           !moment->call->function->is_optimized;
}

void prepare_return(Moment *moment) {
    if (moment->instruction->operation != OP_RETURN || !moment->call)
        return;
    Words *words = moment->words;
    const Function *function = moment->call->function;
    if (function->type) {
        g_autoptr(CallLayout) layout = convention_lay_out(words->image, function->type, NULL);
        moment->result = was_never_set(moment, &layout->result)
                             ? SAY(words, "return.never-set", "places",
                                   arguments_places(moment, &layout->result))
                             : arguments_result(moment, &layout->result);
        return;
    }
    /* Without a prototype we cannot know that it is a result, so say only what the register holds.
     */
    Register reg = moment->arch->abi.integer_results.at[0];
    RegisterState state = replay_register(moment->replay, reg);
    Operand operand = {.kind = OPERAND_REGISTER, .reg = reg, .size = (uint8_t)moment->arch->word};
    if (state.writer && state.writer->dst[0].kind == OPERAND_REGISTER &&
        state.writer->dst[0].reg == reg)
        operand = state.writer->dst[0];
    const char *value =
        state.is_callers ? NULL : value_in_register(words, moment->replay, &operand, NULL);
    if (value)
        moment->result = SAY(words, "return.untyped", "value", words_value(words, value), "places",
                             words_code(words, words_operand_register(words, &operand)));
}

static bool follows_call(const Image *image, uint64_t address) {
    const Instruction *instruction = image_instruction_at(image, address);
    const Instruction *before = instruction && instruction->index
                                    ? image->instructions->pdata[instruction->index - 1]
                                    : NULL;
    return before && before->operation == OP_CALL && before->address + before->size == address;
}

static const char *tell_stray_return(Moment *moment, const char *taking) {
    sentence_brief(moment, "stray", NULL);
    return SAY(moment->words, moment->src[0].place.is_damaged ? "return.smashed" : "return.stray",
               "function", moment->function, "taking", taking, "destination",
               sentence_destination(moment, moment->record->next_pc));
}

static const char *popping(Moment *moment) {
    Words *words = moment->words;
    uint64_t more = (uint64_t)moment->instruction->stepped_by - moment->arch->word;
    return SAY(words, more ? "return.pop-more" : "return.pop", "pc",
               words_register_code(words, moment->arch->pc), "bytes",
               words_count(words, more, "byte"));
}

const char *tell_return(Moment *moment) {
    Words *words = moment->words;
    const Image *image = moment->narrator->image;
    uint64_t target = moment->record->next_pc;
    const Function *resumed = image_function_at(image, target);
    bool leaves = trace_area(moment->narrator->analysis->trace, target) == AREA_LIBRARY;
    bool pops = moment->src[0].operand->kind == OPERAND_MEMORY;
    const char *taking =
        pops ? popping(moment)
             : SAY(words, "return.link", "link", thing_place(moment, &moment->src[0]));
    bool is_expected =
        leaves || (moment->caller && (!resumed || resumed == moment->caller->function) &&
                   follows_call(image, target));
    if (!is_expected || moment->src[0].place.is_damaged)
        return tell_stray_return(moment, taking);
    const char *opening = moment->result ? SAY(words, "return.with", "function", moment->function,
                                               "result", moment->result)
                                         : SAY(words, "return.plain", "function", moment->function);
    bool to_caller = image->start_kind == START_LISTING || image->start_kind == START_FUNCTION;
    sentence_brief(moment, "back", leaves ? NULL : resumed->name);
    if (leaves)
        return words_then(
            words, opening,
            SAY(words, to_caller && !moment->caller ? "return.to-caller" : "return.to-library",
                "taking", taking));
    return words_then(words, opening,
                      SAY(words,
                          resumed == moment->call->function ? "return.to-outer" : "return.to",
                          "taking", taking, "address", words_address(words, target), "function",
                          words_code(words, resumed->name)));
}

static const char *entry_key(const Moment *moment) {
    static const char *const keys[] = {[ENTRY_CONSTRUCTOR] = "constructor",
                                       [ENTRY_CALLBACK] = "callback",
                                       [ENTRY_EXIT_HANDLER] = "exit-handler",
                                       [ENTRY_SIGNAL] = "signal",
                                       [ENTRY_RESUME] = "resume"};
    static const char *const starts[] = {[START_MAIN] = "main",
                                         [START_FUNCTION] = "function",
                                         [START_BARE] = "bare",
                                         [START_LISTING] = "function"};
    EntryCause cause = moment->entry->cause;
    return cause == ENTRY_START ? starts[moment->narrator->image->start_kind] : keys[cause];
}

const char *tell_entry(Moment *moment) {
    Words *words = moment->words;
    const Call *call = moment->call;
    if (!call || moment->record->kind == RECORD_LIBRARY_RETURN)
        return NULL;
    if (!moment->entry)
        return call->enter + 1 == moment->record->step && !call->from_outside
                   ? SAY(words, "entry.begins", "function", moment->function)
                   : NULL;
    g_auto(Callee) callee = {.name = call->function->name, .function = call->function};
    callee_describe(&callee, words->image, NULL, NULL);
    bool shows_arguments =
        moment->entry->cause != ENTRY_RESUME && callee.layout && callee.layout->arguments->len &&
        !(moment->entry->cause == ENTRY_START && words->image->start_kind == START_MAIN);
    const Meaning *own = moment->meaning;
    moment->meaning = &(Meaning){0}; /* the first instruction's own call is not this one */
    const char *text = shows_arguments
                           ? arguments_text(moment, &callee, argument_base(moment, true))
                           : callee.name;
    moment->meaning = own;
    const char *library =
        moment->entry->name ? words_code(words, moment->entry->name) : SAY(words, "entry.library");
    return SAY(words, words_id(words, "entry", entry_key(moment)), "function",
               words_code(words, text), "library", library, "signal",
               moment->entry->signal ? words_code(words, trace_signal_name(moment->entry->signal))
                                     : "");
}
