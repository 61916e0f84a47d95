/* Sentences for comparisons, and for the jumps and choices that act on them. */
#include "explain/step_context.h"
#include "meaning/algebra.h"

static bool is_literal(const OperandValue *thing) {
    return thing->operand->kind == OPERAND_IMMEDIATE ||
           (term_is(thing->term, TERM_CONSTANT) && term_has_type(thing->term, TYPE_FLOAT));
}

static bool tests_itself(const StepContext *context) {
    const Operand *a = context->src[0].operand, *b = context->src[1].operand;
    return a->kind == OPERAND_REGISTER && b->kind == OPERAND_REGISTER && a->reg == b->reg &&
           a->offset == b->offset;
}

void comparison_clear(Comparison *comparison) {
    for (unsigned i = 0; i < G_N_ELEMENTS(comparison->sides); i++) {
        g_free(comparison->sides[i].subject);
        g_free(comparison->sides[i].value);
    }
    *comparison = (Comparison){0};
}

static ComparisonSide side_of(StepContext *context, const OperandValue *thing) {
    if (!thing->operand)
        return (ComparisonSide){.reg = NO_REGISTER};
    bool is_negative =
        thing->value && thing->value[0] == '-' && context->instruction->number != NUMBER_FLOAT;
    bool by_register = !thing->name && thing->operand->kind == OPERAND_REGISTER;
    bool by_value = is_literal(thing) && thing->value;
    bool is_known = !thing->is_leftover && !value_is_placeholder(thing->value);
    return (ComparisonSide){.subject = g_strdup(by_value ? operand_value_text(context, thing)
                                                         : operand_subject(context, thing)),
                            .value = is_known ? g_strdup(words_value(context->words, thing->value))
                                              : NULL,
                            .is_constant = is_literal(thing),
                            .as_unsigned = is_negative ? (uint64_t)thing->bits : 0,
                            .reg = by_register && !by_value ? thing->operand->reg : NO_REGISTER};
}

static bool is_nan(const OperandValue *thing) {
    return thing->value && g_str_has_suffix(thing->value, "NaN");
}

void remember_comparison(StepContext *context) {
    const Meaning *meaning = context->meaning;
    Operation operation = meaning->operation;
    if (context->instruction->condition != CONDITION_NONE || term_is(meaning->src[0], TERM_CANARY))
        return;
    /* After `sub ebx, 1` the register no longer holds its operand, so speak of the difference. */
    bool keeps_operand = operation == OP_SUBTRACT && context->src[0].name && !meaning->object[0] &&
                         context->src[0].operand->kind == OPERAND_REGISTER;
    bool by_operands = operation == OP_COMPARE || operation == OP_TEST || keeps_operand;
    bool has_two = by_operands && !(operation == OP_TEST && tests_itself(context));
    OperandValue result = context->dst[0];
    if (result.operand && result.operand->kind == OPERAND_REGISTER)
        result.name = NULL;
    Comparison *comparison = &context->narrator->comparison;
    comparison_clear(comparison);
    comparison->step = context->record->step;
    comparison->sides[0] = side_of(context, by_operands ? &context->src[0] : &result);
    comparison->sides[1] =
        has_two ? side_of(context, &context->src[1])
                : (ComparisonSide){g_strdup("0"), .is_constant = true, .reg = NO_REGISTER};
    comparison->is_masked = has_two && operation == OP_TEST;
    comparison->is_ordered = by_operands && !comparison->is_masked;
    comparison->is_float = context->instruction->number == NUMBER_FLOAT;
    comparison->has_nan =
        comparison->is_float && (is_nan(&context->src[0]) || is_nan(&context->src[1]));
    bool sets_by_result = operation == OP_ADD || operation == OP_SUBTRACT ||
                          operation == OP_NEGATE || operation_is(operation, TRAIT_BITWISE);
    if (!by_operands && !sets_by_result)
        comparison_clear(comparison);
}

const char *tell_comparison(StepContext *context) {
    Words *words = context->words;
    const Meaning *meaning = context->meaning;
    if (context->instruction->src_count < 2 || context->instruction->condition != CONDITION_NONE)
        return tell_effects(context);
    if (term_is(meaning->src[0], TERM_CANARY) && term_is(meaning->src[1], TERM_CANARY))
        return tell_arithmetic(context);
    const char *id = meaning->operation == OP_COMPARE ? "compare.two"
                     : tests_itself(context)          ? "compare.zero"
                                                      : "compare.bits";
    sentence_brief(context, "compare", context->src[0].brief);
    NOTE(context, "note.flags");
    return SAY(words, id, "a", operand_phrase(context, &context->src[0]), "b",
               operand_phrase(context, &context->src[1]));
}

/* The comparison that the flags came from, or NULL if that is out of sight. */
static const Comparison *current_comparison(const StepContext *context) {
    const Comparison *comparison = &context->narrator->comparison;
    bool is_current =
        comparison->step == replay_register(context->replay, context->arch->flags).step;
    return is_current && comparison->sides[0].subject ? comparison : NULL;
}

/* Other instructions may come between a comparison and its use, and change a register. */
static const char *side_subject(StepContext *context, const Comparison *comparison,
                                const ComparisonSide *side) {
    bool is_rewritten = side->reg != NO_REGISTER &&
                        replay_register(context->replay, side->reg).step > comparison->step;
    return is_rewritten ? SAY(context->words, "name.old", "name", side->subject) : side->subject;
}

static const char *fact(StepContext *context, const char *subject, const char *value) {
    return value ? SAY(context->words, "decide.fact", "name", subject, "value", value) : NULL;
}

static bool tests_register(const StepContext *context) {
    return context->meaning->operation == OP_BRANCH && context->instruction->src_count > 1;
}

/* As `loop` does, before it tests the register. */
static bool counts_down(const StepContext *context) {
    return context->meaning->operation == OP_BRANCH && context->instruction->stepped_by != 0;
}

/* What the decision rested on, as "`i` is 2 and `n` is 3"; NULL if that is out of sight. */
static const char *grounds(StepContext *context) {
    Words *words = context->words;
    if (counts_down(context) && register_in(context->instruction->reads, context->arch->flags))
        return NULL;
    if (counts_down(context)) {
        OperandValue count = operand_value_read_again(context, &context->src[1], NULL, NULL);
        return fact(context, operand_place(context, &count), words_value(words, count.value));
    }
    if (tests_register(context))
        return fact(context, operand_subject(context, &context->src[1]),
                    words_value(words, context->src[1].value));
    const Comparison *comparison = current_comparison(context);
    g_autoptr(GPtrArray) facts = g_ptr_array_new();
    for (unsigned i = 0; comparison && i < G_N_ELEMENTS(comparison->sides); i++) {
        const ComparisonSide *side = &comparison->sides[i];
        const char *value = side->value;
        if (side->is_constant)
            continue;
        if (!value)
            return NULL;
        if (side->as_unsigned && condition_is_unsigned(context->instruction->condition))
            value = SAY(words, "decide.unsigned", "value", value, "unsigned",
                        words_number(words, side->as_unsigned));
        g_ptr_array_add(facts,
                        (gpointer)fact(context, side_subject(context, comparison, side), value));
    }
    return facts->len ? words_list(words, facts) : NULL;
}

/* The condition in words, for operands that C cannot name: "`rcx` is greater than 3". */
static const char *relation(StepContext *context) {
    Words *words = context->words;
    const Comparison *comparison = current_comparison(context);
    Condition code = context->instruction->condition;
    if (!comparison || comparison->has_nan)
        return NULL;
    bool equality = code == CONDITION_EQUAL || code == CONDITION_NOT_EQUAL;
    bool by_sign = code == CONDITION_NEGATIVE || code == CONDITION_NOT_NEGATIVE;
    bool is_against_zero = g_strcmp0(comparison->sides[1].subject, "0") == 0;
    const char *group = "relation";
    if (comparison->is_masked)
        group = "common-bits";
    else if (comparison->is_float && condition_is_unsigned(code))
        group = "float-relation";
    else if (by_sign ? !is_against_zero : !equality && !comparison->is_ordered)
        return NULL;
    const char *id = words_id(words, group, condition_key(code));
    if (!templates_has(words->templates, id))
        return NULL;
    return SAY(words, id, "a", side_subject(context, comparison, &comparison->sides[0]), "b",
               side_subject(context, comparison, &comparison->sides[1]));
}

static const char *condition_phrase(StepContext *context) {
    Words *words = context->words;
    const Term *condition = context->meaning->condition;
    const Comparison *comparison = current_comparison(context);
    Condition code = context->instruction->condition;
    const char *text = words_term(words, condition);
    /* A NaN sets the flags as no comparison in C would. */
    if (text && (tests_register(context) || !comparison || !comparison->has_nan))
        return words_code(words, text);
    if (tests_register(context))
        return SAY(words,
                   words_format(words, "condition.%s-%s",
                                context->instruction->src_count > 2 ? "bit" : "register",
                                code == CONDITION_EQUAL ? "zero" : "set"),
                   "register", operand_place(context, &context->src[1]));
    if (algebra_is_comparison(condition) && term_is(condition->left, TERM_CANARY))
        return SAY(words, code == CONDITION_EQUAL ? "condition.canary-intact"
                                                  : "condition.canary-changed");
    text = relation(context);
    return text ? text : SAY(words, words_id(words, "condition", condition_key(code)));
}

static const char *conclusion(StepContext *context, const char *opening, const char *result) {
    Words *words = context->words;
    const char *facts = grounds(context);
    const char *text = facts ? SAY(words, "decide.because", "facts", facts, "result", result)
                             : SAY(words, "decide.bare", "result", result);
    char *capitalized = g_strdup(text);
    capitalized[0] = g_ascii_toupper(capitalized[0]);
    return words_then(words, opening, words_keep(words, capitalized));
}

static const char *tell_branch(StepContext *context) {
    Words *words = context->words;
    const Instruction *instruction = context->instruction;
    uint64_t target = (uint64_t)instruction->src[0].value;
    const char *opening =
        SAY(words, target <= instruction->address ? "decide.jump-back-if" : "decide.jump-if",
            "condition", condition_phrase(context), "destination",
            sentence_destination(context, target));
    sentence_brief(context, context->telling->transferred ? "taken" : "not-taken", NULL);
    if (counts_down(context))
        opening = SAY(words,
                      register_in(instruction->reads, context->arch->flags) ? "decide.count-down-if"
                                                                            : "decide.count-down",
                      "register", operand_place(context, &context->src[1]), "destination",
                      sentence_destination(context, target));
    if (target == instruction_next(instruction))
        return words_then(words, opening, SAY(words, "decide.either-way"));
    return conclusion(
        context, opening,
        SAY(words, context->telling->transferred ? "decide.taken" : "decide.not-taken"));
}

const char *tell_decision(StepContext *context) {
    Words *words = context->words;
    if (context->meaning->operation == OP_BRANCH)
        return tell_branch(context);
    const OperandValue *target = &context->dst[0];
    const char *condition = condition_phrase(context);
    sentence_brief(context, "set", target->where);
    const char *opening = NULL;
    if (context->meaning->operation == OP_SET)
        opening = SAY(words, "decide.set", "target", operand_place(context, target), "condition",
                      condition);
    else
        opening = SAY(words, "decide.select", "a", operand_phrase(context, &context->src[0]), "b",
                      operand_phrase(context, &context->src[1]), "condition", condition);
    OperandValue number = *target;
    if (context->meaning->operation == OP_SET && target->value)
        number.value = target->bits ? "1" : "0";
    return conclusion(context, opening, operand_equals(context, &number));
}

const char *tell_jump(StepContext *context) {
    Words *words = context->words;
    const OperandValue *source = &context->src[0];
    uint64_t target = context->record->next_pc;
    const char *destination = sentence_destination(context, target);
    sentence_brief(context, "jumped", NULL);
    if (source->operand->kind != OPERAND_IMMEDIATE)
        return SAY(words, "jump.indirect", "source", operand_subject(context, source),
                   "destination", destination);
    return SAY(words, target <= context->instruction->address ? "jump.back" : "jump.forward",
               "destination", destination);
}
