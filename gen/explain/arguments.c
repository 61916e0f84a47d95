/* Arguments and results as they stand in registers and on the stack. */
#include <string.h>

#include "base/text.h"
#include "explain/step_context.h"

enum { MOST_RESULT_BYTES = 64, MOST_REMARK_COLUMNS = 16 };

static Operand part_operand(const PassedPart *part, const StepContext *context) {
    unsigned size = MIN((unsigned)part->size, context->arch->registers[part->reg].size);
    /* A register has no name for 3 or 6 of its bytes. */
    while (size & (size - 1) && context->arch->registers[part->reg].bank != BANK_X87)
        size++;
    return (Operand){.kind = OPERAND_REGISTER, .reg = part->reg, .size = (uint8_t)size};
}

static const char *gathered_text(StepContext *context, const Passed *passed) {
    uint8_t bytes[MOST_RESULT_BYTES] = {0};
    const Bits *registers = cursor_registers(replay_cursor(context->replay));
    for (unsigned i = 0; i < passed->part_count; i++) {
        const PassedPart *part = &passed->parts[i];
        if (part->reg == NO_REGISTER || part->offset + part->size > sizeof bytes ||
            part->size > sizeof(Bits))
            return NULL;
        RegisterState state = replay_register(context->replay, part->reg);
        if (!state.is_set || !state.is_defined)
            return NULL;
        memcpy(bytes + part->offset, &registers[part->reg], part->size);
    }
    return words_keep(context->words,
                      replay_bytes_text(context->replay, bytes, passed->type->size, passed->type));
}

static const char *passed_text(StepContext *context, const Passed *passed, uint64_t stack) {
    const PassedPart *part = &passed->parts[0];
    if (passed->part_count == 0 || passed->by_reference)
        return NULL;
    if (part->reg == NO_REGISTER)
        return words_keep(context->words,
                          replay_memory_text(context->replay, stack + part->stack_offset,
                                             passed->type->size, passed->type));
    if (passed->part_count > 1 || type_is_aggregate(passed->type))
        return gathered_text(context, passed);
    Operand operand = part_operand(part, context);
    return value_in_register(context->words, context->replay, &operand, passed->type);
}

/* How the source wrote an argument, where the call's own meaning says. */
static const Term *written_argument(const StepContext *context, unsigned position) {
    const Term *list = context->meaning->call ? context->meaning->call->left : NULL;
    for (unsigned i = 0; term_is(list, TERM_LIST) && i < position; i++)
        list = list->right;
    return term_is(list, TERM_LIST) ? list->left : NULL;
}

const char *arguments_text(StepContext *context, const Callee *callee, uint64_t stack) {
    Words *words = context->words;
    if (!callee->layout)
        return callee->name;
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < callee->layout->arguments->len; i++) {
        const Passed *passed = &g_array_index(callee->layout->arguments, Passed, i);
        const char *written = words_term(words, written_argument(context, i));
        const char *value =
            type_is_aggregate(passed->type) && written ? NULL : passed_text(context, passed, stack);
        const char *unknown = type_is_aggregate(passed->type) ? "{...}" : "?";
        if (!value || (written && value_is_placeholder(value)))
            value = written ? written : unknown;
        g_string_append_printf(text, "%s%s", i ? ", " : "", value);
    }
    if (!callee->is_complete)
        g_string_append(text, text->len ? ", ..." : "...");
    return words_format(words, "%s(%s)", callee->name, text->str);
}

const char *arguments_places(StepContext *context, const Passed *passed) {
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (unsigned i = 0; i < passed->part_count && passed->parts[i].reg != NO_REGISTER; i++) {
        Operand operand = part_operand(&passed->parts[i], context);
        g_ptr_array_add(
            places,
            (gpointer)words_code(context->words, words_operand_register(context->words, &operand)));
    }
    return places->len ? words_list(context->words, places) : NULL;
}

const char *arguments_result(StepContext *context, const Passed *result) {
    Words *words = context->words;
    if (result->part_count == 0)
        return NULL;
    if (result->by_reference)
        return SAY(words, "return.through-pointer");
    const char *value = words_value(words, passed_text(context, result, 0));
    const char *places = arguments_places(context, result);
    for (unsigned i = 0; i < result->part_count; i++)
        context->telling->remarks[result->parts[i].reg] = SAY(words, "remark.result");
    /* A register that we have lost track of, as after an unknown library call, may be fine. */
    if (!value && !type_is_aggregate(result->type) &&
        replay_register(context->replay, result->parts[0].reg).is_set)
        return SAY(words, "return.no-value", "places", places);
    return SAY(words, value ? "return.value" : "return.unseen", "value", value, "places", places);
}

static const char *argument_remark(StepContext *context, unsigned number, const Term *term) {
    Words *words = context->words;
    const char *position = words_number(words, number);
    term = term_unwidened(term);
    bool is_named = term && term->kind != TERM_CONSTANT && term->kind != TERM_ADDRESS;
    const char *name = is_named ? words_term(words, term) : NULL;
    const char *full =
        name ? SAY(words, "remark.argument-of", "number", position, "name", name) : NULL;
    return full && text_width(full) <= MOST_REMARK_COLUMNS
               ? full
               : SAY(words, "remark.argument", "number", position);
}

void arguments_remark(StepContext *context) {
    const char **remarks = context->telling->remarks;
    const Purpose *purpose = &context->meaning->purpose;
    const Operand *written = &context->instruction->dst[0];
    bool is_done = context->record->outcome == OUTCOME_DONE;
    if (is_done && written->kind == OPERAND_REGISTER && purpose->kind == PURPOSE_ARGUMENT &&
        purpose->number)
        remarks[written->reg] = argument_remark(context, purpose->number, context->meaning->dst[0]);
    else if (is_done && written->kind == OPERAND_REGISTER && purpose->kind == PURPOSE_RESULT)
        remarks[written->reg] = SAY(context->words, "remark.result");

    const CallLayout *layout =
        context->record->kind == RECORD_INSTRUCTION ? context->callee.layout : NULL;
    for (unsigned i = 0; layout && i < layout->arguments->len; i++) {
        const Passed *passed = &g_array_index(layout->arguments, Passed, i);
        for (unsigned j = 0; j < passed->part_count; j++)
            if (passed->parts[j].reg != NO_REGISTER)
                remarks[passed->parts[j].reg] =
                    argument_remark(context, i + 1, written_argument(context, i));
    }
}
