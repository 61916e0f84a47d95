#include "explain/idiom.h"

#include "explain/term_name.h"

const Statement *idiom_goal(Pool *pool, const Image *image, const Idiom *idiom) {
    if (idiom->kind == IDIOM_NONE)
        return NULL;
    if (idiom->kind == IDIOM_CHARACTERS)
        return say_quoted(pool, &idiom->goal->value, idiom->size);
    const Statement *goal = say_term(pool, image, idiom->goal);
    if (goal && idiom->kind == IDIOM_ADDRESS)
        return SAY(pool, PHRASE_THING_ADDRESS_OF, {"name", goal});
    return goal && idiom->kind == IDIOM_FIELD_STORE
               ? SAY(pool, PHRASE_IDIOM_SETTING, {"name", goal})
               : goal;
}

static const Statement *assigned(Pool *pool, const Statement *target, const Statement *value) {
    return SAY(pool, PHRASE_COMMENT_ASSIGN, {"target", target}, {"value", value});
}

const Statement *idiom_comment(Pool *pool, const Image *image, const Instruction *instruction,
                               const Meaning *meaning, const Statement *plain) {
    const Idiom *idiom = &meaning->idiom;
    const Statement *goal = idiom_goal(pool, image, idiom);
    const Operand *target = &instruction->dst[idiom->destination];
    if (!goal)
        return plain;
    if (idiom->is_last && idiom->kind == IDIOM_CHARACTERS) {
        const Statement *part =
            term_name(&(TermNamer){pool, image, .is_comment = true}, meaning->object[0]);
        return part ? assigned(pool, part, goal) : plain;
    }
    if (idiom->is_last && idiom->kind == IDIOM_FIELD_STORE)
        return SAY(pool, PHRASE_IDIOM_COMMENT_SET, {"name", say_term(pool, image, idiom->goal)});
    if (idiom->is_last)
        return term_is(meaning->dst[idiom->destination], TERM_UNKNOWN)
                   ? assigned(pool, say_register(pool, target->reg, idiom->size), goal)
                   : plain;
    const Statement *toward = SAY(pool, PHRASE_IDIOM_COMMENT_TOWARD, {"goal", goal});
    if (!plain || idiom->kind == IDIOM_CHARACTERS)
        return toward;
    return SAY(pool, PHRASE_COMMENT_PURPOSE, {"comment", plain}, {"purpose", toward});
}

const Statement *landing_name(Pool *pool, const Image *image, const Instruction *jump,
                              Landing landing) {
    static const PhraseId phrases[] = {[LANDING_LINE] = PHRASE_LANDING_LINE,
                                       [LANDING_LOOP_TEST] = PHRASE_LANDING_TEST,
                                       [LANDING_LOOP_BODY] = PHRASE_LANDING_BODY,
                                       [LANDING_LOOP_TOP] = PHRASE_LANDING_TOP,
                                       [LANDING_AFTER_LOOP] = PHRASE_LANDING_AFTER_LOOP,
                                       [LANDING_ELSE] = PHRASE_LANDING_ELSE,
                                       [LANDING_AFTER_ELSE] = PHRASE_LANDING_AFTER_ELSE,
                                       [LANDING_END] = PHRASE_LANDING_END};
    if (landing == LANDING_UNKNOWN)
        return NULL;
    uint64_t target = (uint64_t)jump->src[0].value;
    return SAY(pool, phrases[landing],
               {"line", say_digits(pool, image_line_at(image, target).line)},
               {"else", say_name(pool, "else")},
               {"function", say_name(pool, image_function_at(image, target)->name)});
}
