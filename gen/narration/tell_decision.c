/* Sentences for comparisons, and for the jumps and choices that act on them. */
#include "meaning/algebra.h"
#include "narration/moment.h"

static bool is_constant(const Thing *thing) {
    return thing->operand->kind == OPERAND_IMMEDIATE || term_is(thing->term, TERM_CONSTANT);
}

static bool tests_itself(const Moment *moment) {
    const Operand *a = moment->src[0].operand, *b = moment->src[1].operand;
    return a->kind == OPERAND_REGISTER && b->kind == OPERAND_REGISTER && a->reg == b->reg &&
           a->offset == b->offset;
}

static void remember(Moment *moment, unsigned side, const Thing *thing) {
    Comparison *comparison = &moment->narrator->comparison;
    bool says_something = thing && thing->operand && !is_constant(thing);
    bool is_negative = says_something && thing->value && thing->value[0] == '-' &&
                       moment->instruction->number != NUMBER_FLOAT;
    comparison->unsigned_values[side] = is_negative ? (uint64_t)thing->bits : 0;
    g_free(comparison->subjects[side]);
    g_free(comparison->values[side]);
    comparison->subjects[side] = says_something ? g_strdup(thing_subject(moment, thing)) : NULL;
    comparison->values[side] = says_something && !thing->is_leftover
                                   ? g_strdup(words_value(moment->words, thing->value))
                                   : NULL;
}

void remember_comparison(Moment *moment) {
    Operation operation = moment->meaning->operation;
    bool by_operands = operation == OP_COMPARE || operation == OP_TEST || operation == OP_SUBTRACT;
    bool is_single = operation == OP_TEST && tests_itself(moment);
    Thing result = moment->dst[0];
    result.name = result.operand && result.operand->kind == OPERAND_MEMORY ? result.name : NULL;
    /* After `sub ebx, 1` the register no longer holds its operand, so speak of the difference. */
    if (operation == OP_SUBTRACT && !moment->src[0].name)
        by_operands = false;
    if (moment->instruction->condition != CONDITION_NONE ||
        term_is(moment->meaning->src[0], TERM_CANARY))
        return;
    moment->narrator->comparison.step = moment->record->step;
    remember(moment, 0, by_operands ? &moment->src[0] : &result);
    remember(moment, 1, by_operands && !is_single ? &moment->src[1] : NULL);
}

const char *tell_comparison(Moment *moment) {
    Words *words = moment->words;
    const Meaning *meaning = moment->meaning;
    if (moment->instruction->src_count < 2 || moment->instruction->condition != CONDITION_NONE)
        return tell_effects(moment);
    if (term_is(meaning->src[0], TERM_CANARY) && term_is(meaning->src[1], TERM_CANARY))
        return tell_arithmetic(moment);
    const char *id = meaning->operation == OP_COMPARE ? "compare.two"
                     : tests_itself(moment)           ? "compare.zero"
                                                      : "compare.bits";
    sentence_brief(moment, "compare", moment->src[0].brief);
    NOTE(moment, "note.flags");
    return SAY(words, id, "a", thing_phrase(moment, &moment->src[0]), "b",
               thing_phrase(moment, &moment->src[1]));
}

static const char *fact(Moment *moment, const char *subject, const char *value) {
    if (!subject)
        return NULL;
    return value ? SAY(moment->words, "decide.fact", "name", subject, "value", value) : NULL;
}

static const char *compared_fact(Moment *moment, unsigned side) {
    const Comparison *comparison = &moment->narrator->comparison;
    Condition condition = moment->instruction->condition;
    const char *value = comparison->values[side];
    if (value && comparison->unsigned_values[side] && condition >= CONDITION_BELOW &&
        condition <= CONDITION_ABOVE_EQUAL)
        value = SAY(moment->words, "decide.unsigned", "value", value, "unsigned",
                    words_number(moment->words, comparison->unsigned_values[side]));
    return fact(moment, comparison->subjects[side], value);
}

/* What the decision rested on, as "`i` is 2 and `n` is 3"; NULL if that is out of sight. */
static const char *grounds(Moment *moment) {
    const Comparison *comparison = &moment->narrator->comparison;
    if (moment->meaning->operation == OP_BRANCH && moment->instruction->src_count > 1)
        return fact(moment, thing_subject(moment, &moment->src[1]),
                    words_value(moment->words, moment->src[1].value));
    if (comparison->step != replay_register(moment->replay, moment->arch->flags).step)
        return NULL;
    const char *first = compared_fact(moment, 0);
    const char *second = compared_fact(moment, 1);
    if ((comparison->subjects[0] && !first) || (comparison->subjects[1] && !second))
        return NULL;
    if (!first || !second)
        return first ? first : second;
    return SAY(moment->words, "word.and", "first", first, "last", second);
}

static const char *condition_phrase(Moment *moment) {
    Words *words = moment->words;
    const Term *condition = moment->meaning->condition;
    Condition code = moment->instruction->condition;
    const char *text = words_keep(words, term_text(words->image, condition));
    if (text)
        return words_code(words, text);
    if (moment->meaning->operation == OP_BRANCH && moment->instruction->src_count > 1)
        return SAY(words,
                   words_format(words, "condition.%s-%s",
                                moment->instruction->src_count > 2 ? "bit" : "register",
                                code == CONDITION_EQUAL ? "zero" : "set"),
                   "register", thing_place(moment, &moment->src[1]));
    if (algebra_is_comparison(condition) && term_is(condition->left, TERM_CANARY))
        return SAY(words, code == CONDITION_EQUAL ? "condition.canary-intact"
                                                  : "condition.canary-changed");
    return SAY(words, words_id(words, "condition", condition_key(code)));
}

static const char *conclusion(Moment *moment, const char *opening, const char *result) {
    Words *words = moment->words;
    const char *facts = grounds(moment);
    const char *text = facts ? SAY(words, "decide.because", "facts", facts, "result", result)
                             : SAY(words, "decide.bare", "result", result);
    char *capitalized = g_strdup(text);
    capitalized[0] = g_ascii_toupper(capitalized[0]);
    return words_then(words, opening, words_keep(words, capitalized));
}

static const char *tell_branch(Moment *moment) {
    Words *words = moment->words;
    const Instruction *instruction = moment->instruction;
    uint64_t target = (uint64_t)instruction->src[0].value;
    const char *opening = SAY(
        words, target <= instruction->address ? "decide.jump-back-if" : "decide.jump-if",
        "condition", condition_phrase(moment), "destination", sentence_destination(moment, target));
    sentence_brief(moment, moment->telling->transferred ? "taken" : "not-taken", NULL);
    if (target == instruction->address + instruction->size)
        return words_then(words, opening, SAY(words, "decide.either-way"));
    return conclusion(
        moment, opening,
        SAY(words, moment->telling->transferred ? "decide.taken" : "decide.not-taken"));
}

const char *tell_decision(Moment *moment) {
    Words *words = moment->words;
    if (moment->meaning->operation == OP_BRANCH)
        return tell_branch(moment);
    const Thing *target = &moment->dst[0];
    const char *condition = condition_phrase(moment);
    sentence_brief(moment, "set", target->where);
    const char *opening = NULL;
    if (moment->meaning->operation == OP_SET)
        opening =
            SAY(words, "decide.set", "target", thing_place(moment, target), "condition", condition);
    else
        opening = SAY(words, "decide.select", "a", thing_phrase(moment, &moment->src[0]), "b",
                      thing_phrase(moment, &moment->src[1]), "condition", condition);
    Thing number = *target;
    if (moment->meaning->operation == OP_SET && target->value)
        number.value = target->bits ? "1" : "0";
    return conclusion(moment, opening, thing_equals(moment, &number));
}

const char *tell_jump(Moment *moment) {
    Words *words = moment->words;
    const Thing *source = &moment->src[0];
    uint64_t target = moment->record->next_pc;
    const char *destination = sentence_destination(moment, target);
    sentence_brief(moment, "jumped", NULL);
    if (source->operand->kind != OPERAND_IMMEDIATE)
        return SAY(words, "jump.indirect", "source", thing_subject(moment, source), "destination",
                   destination);
    return SAY(words, target <= moment->instruction->address ? "jump.back" : "jump.forward",
               "destination", destination);
}
