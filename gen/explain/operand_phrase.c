/* Speaking of an operand: by its name or its place, with or without its value. */
#include "explain/step_context.h"

static const Statement *claim_of_storage(StepContext *context, const OperandValue *held,
                                         Claim claim, const Statement *words) {
    claim.when = held->when;
    claim.reg = NO_REGISTER;
    if (operand_is(held, OPERAND_REGISTER)) {
        claim.reg = held->operand->reg;
        claim.offset = held->operand->offset;
        /* A vector register holds one number, whatever lies above it. */
        if (context->arch->registers[claim.reg].bank != BANK_GENERAL)
            claim.size = 0;
    } else if (operand_is(held, OPERAND_MEMORY)) {
        claim.address = held->address;
        claim.place = held->place;
    } else {
        return words;
    }
    return say_claim(context->pool, &claim, words);
}

/* The type of the variable that the words say these bytes are, or NULL. */
static const Type *named_type(const OperandValue *held) {
    if (!operand_is(held, OPERAND_MEMORY) || !held->name)
        return NULL;
    if (held->spelled && !held->alias)
        return term_is_object(held->spelled) ? held->spelled->type : NULL;
    return held->place.is_whole ? held->place.type : NULL;
}

const Statement *operand_claim(StepContext *context, const OperandValue *held, const Value *value,
                               const Statement *words) {
    Claim claim = {.value = *value,
                   .term = held->spelled,
                   .type = named_type(held),
                   .size = held->operand && value->kind != VALUE_FLOAT ? held->operand->size : 0};
    return claim_of_storage(context, held, claim, words);
}

const Statement *operand_claim_receives(StepContext *context, const OperandValue *held,
                                        const Value *value, const Statement *words) {
    /* A float keeps its number, but not its bits, on its way into or out of the x87. */
    bool is_float = value->kind == VALUE_FLOAT && held->value.kind == VALUE_FLOAT;
    Claim claim = {
        .value = *value, .type = named_type(held), .size = is_float ? held->value.size : 0};
    return claim_of_storage(context, held, claim, words);
}

const Statement *operand_claim_result(StepContext *context, const OperandValue *held,
                                      const Calculation *calculation, const Statement *words) {
    Claim claim = {.value = held->value, .calculation = POOL_COPY(context->pool, calculation)};
    return claim_of_storage(context, held, claim, words);
}

const Statement *register_content(StepContext *context, const Operand *operand) {
    Claim claim = {.value = inspect_operand(context->inspector, operand, NULL),
                   .when = context->now,
                   .reg = operand->reg,
                   .offset = operand->offset};
    return say_claimed_value(context->pool, &claim);
}

const Statement *memory_content(StepContext *context, uint64_t address, uint64_t size,
                                const Type *type) {
    Claim claim = {.value = inspect_memory(context->inspector, address, size, type),
                   .when = context->now,
                   .reg = NO_REGISTER,
                   .address = address,
                   .place = inspect_place(context->inspector, address, size)};
    return say_claimed_value(context->pool, &claim);
}

const Statement *operand_known_value(StepContext *context, const OperandValue *held) {
    return operand_claim(context, held, &held->value, say_value(context->pool, &held->value));
}

const Statement *operand_value(StepContext *context, const OperandValue *held) {
    return operand_has_value(held) ? operand_known_value(context, held)
                                   : SAY(context->pool, PHRASE_THING_NO_VALUE);
}

const Statement *operand_address_held(StepContext *context, const OperandValue *held) {
    Value address = value_hex((uint64_t)held->bits);
    if (area_depends_on_library(trace_area(context->trace, (uint64_t)held->bits)))
        return operand_value(context, held);
    return claim_of_storage(context, held, (Claim){.value = address, .size = held->operand->size},
                            say_value(context->pool, &address));
}

const Statement *operand_place(StepContext *context, const OperandValue *held) {
    Pool *pool = context->pool;
    if (operand_is(held, OPERAND_REGISTER))
        return held->where;
    const Statement *bytes = say_count(pool, held->operand->size, UNIT_BYTE);
    if (held->where)
        return SAY(pool, PHRASE_THING_AT,
                   {"bytes", held->operand->size == 1 ? SAY(pool, PHRASE_THING_BYTE) : bytes},
                   {"where", held->where});
    Area area = held->place.area;
    PhraseId id = area == AREA_HEAP        ? PHRASE_THING_ON_HEAP
                  : area == AREA_ARGUMENTS ? PHRASE_THING_IN_ARGUMENTS
                                           : PHRASE_THING_IN_LIBRARY;
    return SAY(pool, id, {"bytes", bytes});
}

const Statement *operand_subject(StepContext *context, const OperandValue *held) {
    if (operand_is(held, OPERAND_IMMEDIATE))
        return operand_value(context, held);
    return held->name ? held->name : operand_place(context, held);
}

/* `value` may be NULL. */
static const Statement *with_aside(StepContext *context, const OperandValue *held,
                                   const Statement *subject, const Statement *value) {
    Pool *pool = context->pool;
    const Statement *alias = held->alias;
    bool is_array_address = held->name && term_is(held->term, TERM_ADDRESS) &&
                            term_has_type(held->term->left, TYPE_ARRAY);
    if (operand_is_freed(held))
        return SAY(pool, PHRASE_THING_FREED, {"name", subject});
    if (is_array_address)
        return SAY(pool, PHRASE_THING_ADDRESS_OF, {"name", subject});
    if (held->is_garbage)
        return SAY(pool, PHRASE_THING_GARBAGE, {"name", subject});
    if (held->is_leftover && value)
        return SAY(pool, PHRASE_THING_LEFTOVER, {"name", subject}, {"value", value});
    if (held->is_leftover)
        return SAY(pool, alias ? PHRASE_THING_ALIAS_UNSET : PHRASE_THING_UNSET, {"name", subject},
                   {"alias", alias});
    if (alias && value)
        return SAY(pool, PHRASE_THING_ALIAS_VALUE, {"name", subject}, {"alias", alias},
                   {"value", value});
    const Statement *aside = alias ? alias : value;
    return aside ? SAY(pool, PHRASE_THING_VALUE, {"name", subject}, {"value", aside}) : subject;
}

static PhraseId adjustment_phrase(Adjust adjust) {
    if (adjust == ADJUST_SHIFT_LEFT || adjust == ADJUST_ZERO_EXTEND || adjust == ADJUST_SIGN_EXTEND)
        return PHRASE_COMPUTE_SHIFTED_LEFT;
    return adjust == ADJUST_ROTATE_RIGHT ? PHRASE_COMPUTE_ROTATED : PHRASE_COMPUTE_SHIFTED_RIGHT;
}

const Statement *operand_phrase(StepContext *context, const OperandValue *held) {
    Pool *pool = context->pool;
    const Statement *subject = operand_subject(context, held);
    if (operand_is(held, OPERAND_IMMEDIATE))
        return subject;
    const Statement *value =
        value_is_withheld(&held->value) ? NULL : operand_known_value(context, held);
    /* Not "`&x` (`&x`)". */
    const Statement *phrase =
        say_if_alike(pool, subject, value, value, with_aside(context, held, subject, value));
    if (!operand_is_shifted(held))
        return phrase;
    return SAY(pool, adjustment_phrase(held->operand->adjust), {"a", phrase},
               {"bits", say_count(pool, held->operand->amount, UNIT_BIT)});
}

/* "`x`" and "`main`'s `x`" can stand before an equals sign, and "the low half of `x`" cannot. */
static bool can_be_assigned(const Statement *subject) {
    return subject->kind != STATEMENT_PHRASE || subject->phrase == PHRASE_NAME_OWNED ||
           subject->phrase == PHRASE_NAME_OUTER || subject->phrase == PHRASE_NAME_STALE;
}

const Statement *operand_equals(StepContext *context, const OperandValue *held) {
    const Statement *subject = held->alias;
    if (!subject)
        subject = operand_is(held, OPERAND_MEMORY) ? operand_subject(context, held)
                                                   : operand_place(context, held);
    if (!operand_has_value(held))
        return SAY(context->pool, PHRASE_THING_RECEIVES, {"name", subject});
    return SAY(context->pool, can_be_assigned(subject) ? PHRASE_THING_EQUALS : PHRASE_THING_BECOMES,
               {"name", subject}, {"value", operand_value(context, held)});
}
