/* The pieces that many kinds of sentence share. */
#include "base/text.h"
#include "explain/step_context.h"

/* What fits beside an address in an 80-column diagram. */
enum { BRIEF_COLUMNS = 13 };

static const char *argument_role(StepContext *context, const Purpose *purpose, const char *callee) {
    Words *words = context->words;
    if (purpose->number == 0) {
        const Type *type = meaning_of(context->narrator->meanings, purpose->consumer)->callee.type;
        return SAY(words, type && type->is_variadic ? "role.extra-argument" : "role.some-argument",
                   "function", callee);
    }
    return SAY(words, purpose->is_part ? "role.argument-part" : "role.argument", "ordinal",
               words_ordinal(words, purpose->number), "function", callee);
}

static const char *role_of(StepContext *context) {
    Words *words = context->words;
    const Purpose *purpose = &context->meaning->purpose;
    const char *callee =
        purpose->callee ? words_code(words, purpose->callee) : SAY(words, "role.next-call");
    const char *call = NULL;
    switch (purpose->kind) {
    case PURPOSE_ARGUMENT:
        return argument_role(context, purpose, callee);
    case PURPOSE_RESULT_ADDRESS:
        return SAY(words, "role.result-address", "function", callee);
    case PURPOSE_VECTOR_COUNT:
        return SAY(words, "role.vector-count", "function", callee);
    case PURPOSE_RESULT:
        return SAY(words, purpose->is_part ? "role.result-part" : "role.result", "function",
                   callee);
    case PURPOSE_SYSCALL_NUMBER:
        call =
            target_syscall_name(context->narrator->image->target, (uint64_t)context->dst[0].bits);
        return call ? SAY(words, "role.syscall-number", "call", words_code(words, call)) : NULL;
    case PURPOSE_SYSCALL_ARGUMENT:
        return SAY(words, "role.syscall-argument", "ordinal",
                   words_ordinal(words, purpose->number));
    default:
        return NULL;
    }
}

static const char *sentence(StepContext *context, const char *clause, const char *id) {
    Words *words = context->words;
    const char *role = role_of(context);
    const OperandValue *written = &context->dst[0];
    const Term *variable = context->meaning->object[0];
    bool takes_name = written->operand && written->operand->kind == OPERAND_REGISTER && variable &&
                      variable != term_unwidened(context->meaning->dst[0]);
    if (role)
        return SAY(words, id, "clause", clause, "role", role);
    if (!takes_name)
        return SAY(words, "sentence.plain", "clause", clause);
    bool held_it = variable == term_unwidened(context->meaning->src[0]) && context->dst[0].value &&
                   operation_is(context->meaning->operation, TRAIT_COMPUTES);
    return SAY(words, held_it ? "sentence.new-value" : "sentence.variable", "clause", clause,
               "name", words_code(words, variable->variable->name));
}

const char *sentence_is(StepContext *context, const char *clause) {
    return sentence(context, clause, "sentence.is");
}

const char *sentence_as(StepContext *context, const char *clause) {
    return sentence(context, clause, "sentence.as");
}

const char *sentence_sp(StepContext *context) {
    return words_register_code(context->words, context->arch->sp);
}

const char *sentence_whose(StepContext *context) {
    const Call *call = context->call, *caller = context->caller;
    if (!call || !caller || call->from_outside || caller->function == call->function)
        return SAY(context->words, "name.callers");
    return SAY(context->words, "name.whose", "function",
               words_code(context->words, caller->function->name));
}

const char *sentence_destination(StepContext *context, uint64_t address) {
    Words *words = context->words;
    const Image *image = context->narrator->image;
    const Function *function = image_function_at(image, address);
    const char *number = words_address(words, address);
    const char *label = image_label_at(image, address);

    if (trace_area(context->narrator->analysis->trace, address) == AREA_LIBRARY)
        return SAY(words, "place.library");
    if (function && context->call && function != context->call->function)
        return SAY(words, function->entry == address ? "place.start" : "place.inside", "address",
                   number, "function", words_code(words, function->name));
    if (label)
        return SAY(words, "place.label", "address", number, "label", words_code(words, label));
    return number;
}

/* The phrase brief.KEY-of with its subject if that fits, or else brief.KEY. */
void sentence_brief(StepContext *context, const char *key, const char *subject) {
    Words *words = context->words;
    const char *id = words_id(words, "brief", key);
    const char *full =
        subject ? SAY(words, pool_join(&words->pool, id, "-of", ""), "name", subject) : NULL;
    bool fits = full && text_width(full) <= BRIEF_COLUMNS;
    context->telling->brief = fits ? full : SAY(words, id);
}

void note_once(StepContext *context, const char *id, ...) {
    if (!g_hash_table_add(context->narrator->noted, (gpointer)id))
        return;
    va_list pairs;
    va_start(pairs, id);
    const char *text = pool_fill(&context->words->pool, context->words->templates, id, pairs);
    va_end(pairs);
    /* An author silences a note by making it empty. */
    if (*text)
        g_ptr_array_add(context->telling->notes, (void *)text);
}
