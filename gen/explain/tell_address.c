/* Sentences for instructions that work out an address, or use that machinery for a sum. */
#include <inttypes.h>

#include "explain/step_context.h"

/* A memory operand as arithmetic on its registers: "rdi + rsi*2 - 1". */
static const char *sum_text(Words *words, const Operand *memory, unsigned size) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (memory->reg != NO_REGISTER)
        g_string_append(text, words_register(words, memory->reg, size));
    if (memory->index != NO_REGISTER)
        g_string_append_printf(text, "%s%s", text->len ? " + " : "",
                               words_register(words, memory->index, size));
    if (memory->index != NO_REGISTER && memory->amount)
        g_string_append_printf(text, "*%u", 1U << memory->amount);
    if (text->len == 0)
        return words_format(words, "%" PRId64, memory->value);
    if (memory->value)
        g_string_append_printf(text, " %c %" PRIu64, memory->value < 0 ? '-' : '+',
                               memory->value < 0 ? -(uint64_t)memory->value
                                                 : (uint64_t)memory->value);
    return words_format(words, "%s", text->str);
}

static const char *sum_clause(StepContext *context) {
    const OperandValue *target = &context->dst[0];
    const Operand *source = context->src[0].operand;
    const char *name = target->name;
    if (!name && source->kind == OPERAND_MEMORY)
        name = words_code(context->words, sum_text(context->words, source, target->operand->size));
    sentence_brief(context, "compute", target->brief);
    return SAY(context->words, name ? "move.sum" : "move.address", "name", name, "equals",
               operand_equals(context, target));
}

/* What the address is that of: an object that C can name, or a string literal. */
static const char *addressee(StepContext *context) {
    const Term *term = context->meaning->dst[0];
    const char *value = context->dst[0].value;
    if (term_is(term, TERM_ADDRESS) && term->left)
        return words_term(context->words, term->left);
    return value && value[0] == '"' ? value : NULL;
}

static bool is_pointer_arithmetic(const Term *term) {
    return term_is(term, TERM_ADDRESS) && term_is(term->left, TERM_INDEX) &&
           term_has_type(term->left->left, TYPE_POINTER);
}

static bool is_sum(const StepContext *context) {
    const Term *term = context->meaning->dst[0];
    return trace_area(context->narrator->analysis->trace, (uint64_t)context->dst[0].bits) ==
               AREA_NONE ||
           (term_type(term) && !term_has_type(term, TYPE_POINTER)) || is_pointer_arithmetic(term);
}

static const char *address_clause(StepContext *context) {
    Words *words = context->words;
    const OperandValue *target = &context->dst[0];
    const char *object = addressee(context);
    sentence_brief(context, "address", term_is(target->term, TERM_ADDRESS) ? object : NULL);
    if (!object)
        return SAY(words, "move.address", "equals", operand_equals(context, target));
    /* Any other address depends on the C library. */
    bool is_fixed = !area_depends_on_library(
        trace_area(context->narrator->analysis->trace, (uint64_t)target->bits));
    return SAY(words, is_fixed ? "move.address-of" : "move.address-in", "name",
               words_code(words, object), "address", words_address(words, (uint64_t)target->bits),
               "register", operand_place(context, target));
}

static const char *page_offset_clause(StepContext *context) {
    Words *words = context->words;
    const OperandValue *target = &context->dst[0];
    const char *object = addressee(context);
    if (!object)
        object = image_library_name_at(words->image, (uint64_t)target->bits);
    sentence_brief(context, "address", NULL);
    return SAY(words, object ? "move.page-offset-of" : "move.page-offset", "register",
               operand_place(context, target), "address",
               words_address(words, (uint64_t)target->bits), "name", words_code(words, object));
}

bool step_makes_address(const StepContext *context) {
    const Meaning *meaning = context->meaning;
    const OperandValue *base = &context->src[0];
    if (meaning->operation != OP_ADD && meaning->operation != OP_SUBTRACT)
        return false;
    if (base->is_page && context->src[1].operand->kind == OPERAND_IMMEDIATE)
        return true;
    return term_is(meaning->src[0], TERM_FRAME) && term_is(meaning->dst[0], TERM_ADDRESS) &&
           term_is_fixed_object(meaning->dst[0]->left);
}

const char *tell_address(StepContext *context) {
    if (context->src[0].is_page)
        return sentence_is(context, page_offset_clause(context));
    return is_sum(context) ? sentence_is(context, sum_clause(context))
                           : sentence_as(context, address_clause(context));
}
