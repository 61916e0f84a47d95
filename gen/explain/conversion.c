/* Conversions that take no instruction of their own: a store rounds a float, or an integer's bits
 * stay and their new type makes another number of them. */
#include "explain/step_context.h"
#include "explain/term_value.h"
#include "inspect/decimal.h"

/* An assignment narrows by itself, so the cast that stands for that is left out. */
static const Term *assigned_term(const OperandValue *source) {
    const Term *term = term_unwidened(source->spelled);
    bool narrows = term_is(term, TERM_CAST) && type_is_exact(term->type) &&
                   type_is_exact(term_type(term->left)) &&
                   term_size(term) == source->operand->size &&
                   term_size(term->left) >= term_size(term);
    return narrows ? term_unwidened(term->left) : term;
}

/* The number that is assigned, before it is converted; or an unknown one. */
static Value assigned_value(StepContext *context, const OperandValue *source, const Term *term) {
    if (term != term_unwidened(source->spelled))
        return term_value(context->sides.before, term);
    bool is_all_there =
        term || source->value.kind == VALUE_FLOAT ||
        replay_register(context->replay, source->operand->reg).size == source->operand->size;
    return is_all_there ? source->value : (Value){0};
}

static bool is_same_number(const Value *a, const Value *b) {
    return a->kind == VALUE_FLOAT ? values_equal(a, b) || float_decode(a->bits, a->size) ==
                                                              float_decode(b->bits, b->size)
                                  : !values_differ_exactly(a, b);
}

static bool are_numbers_of_a_kind(const Value *a, const Value *b) {
    Exact number = 0;
    return a->kind == VALUE_FLOAT ? b->kind == VALUE_FLOAT
                                  : value_exact(a, &number) && value_exact(b, &number);
}

bool conversion_on_store(StepContext *context, unsigned i, StoreConversion *conversion) {
    Pool *pool = context->pool;
    const OperandValue *source = &context->src[i], *target = &context->dst[i];
    bool stores_number = operand_is(source, OPERAND_REGISTER) &&
                         operand_is(target, OPERAND_MEMORY) && target->type &&
                         (target->name || target->type->kind == TYPE_FLOAT) &&
                         are_numbers_of_a_kind(&source->value, &target->value);
    const Term *term = assigned_term(source);
    if (!stores_number ||
        (is_same_number(&source->value, &target->value) && term == term_unwidened(source->spelled)))
        return false;
    Value original =
        term_is(source->term, TERM_CONSTANT) ? (Value){0} : assigned_value(context, source, term);
    bool is_known = are_numbers_of_a_kind(&original, &target->value);
    bool is_kept = is_known && is_same_number(&original, &target->value);
    Term cast = {.kind = TERM_CAST, .type = target->type, .left = term};
    const Term *told = !term || is_kept ? term : POOL_COPY(pool, &cast);
    const Statement *name = sentence_term(context, told);
    const Statement *value = operand_value(context, target);
    Claim of_source = {.value = target->value,
                       .when = source->when,
                       .reg = source->operand->reg,
                       .offset = source->operand->offset,
                       .term = name ? told : NULL};
    value = say_claim(pool, &of_source, value);
    *conversion = (StoreConversion){
        .what = name ? SAY(pool, PHRASE_THING_VALUE, {"name", name}, {"value", value}) : value};
    if (is_known && !is_kept)
        conversion->remark =
            SAY(pool, PHRASE_MOVE_CONVERTS, {"type", say_name(pool, target->type->name)},
                {"from", say_value(pool, &original)}, {"value", operand_value(context, target)});
    return true;
}

/* A load or a push tells its source's value, and any other sentence ends in its result. */
static const Value *value_told(const StepContext *context) {
    const OperandValue *source = &context->src[0];
    bool tells_source =
        operation_is(context->meaning->operation, TRAIT_COPIES | TRAIT_EXTENDS) &&
        !term_is(source->term, TERM_CONSTANT) &&
        (operand_is(source, OPERAND_MEMORY) || operand_is(&context->dst[0], OPERAND_MEMORY));
    return tells_source ? &source->value : &context->dst[0].value;
}

static Claim claim_in_type(const StepContext *context, const Type *type) {
    const OperandValue *result = &context->dst[0];
    return (Claim){.when = result->when,
                   .address = result->address,
                   .type = type,
                   .size = (uint8_t)type->size,
                   .reg =
                       operand_is(result, OPERAND_REGISTER) ? result->operand->reg : NO_REGISTER};
}

/* Unknown unless both it and the number told are integers. */
static Value value_in_type(const StepContext *context, const Type *type) {
    Exact number = 0;
    if (!type_is_exact(type) || !value_exact(value_told(context), &number))
        return (Value){0};
    Claim claim = claim_in_type(context, type);
    Value value = claim.reg == NO_REGISTER
                      ? inspect_memory(context->inspector, claim.address, type->size, type)
                      : inspect_register(context->inspector, claim.reg, 0, claim.size, type);
    return value_exact(&value, &number) ? value : (Value){0};
}

/* The type whose conversion makes one number of the other, or NULL. A number that was widened with
 * the other sign has been through a type of its own size. */
static const Type *converting_type(const StepContext *context, const Value *from, const Value *to) {
    Exact before = 0, after = 0;
    value_exact(from, &before);
    value_exact(to, &after);
    const Type *types[] = {to->type,
                           image_scalar_type(context->image, TYPE_INTEGER, from->size, after < 0)};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i] && exact_in_type(types[i], (Bits)before) == after)
            return types[i];
    return NULL;
}

const Statement *conversion_for_role(StepContext *context, const Type *type,
                                     const Statement *role) {
    Pool *pool = context->pool;
    Value value = value_in_type(context, type);
    if (!values_differ_exactly(value_told(context), &value))
        return NULL;
    Claim claim = claim_in_type(context, type);
    claim.value = value;
    const Type *through = converting_type(context, value_told(context), &value);
    if (!through)
        return say_markup(pool, ""); /* the role is left unsaid */
    return SAY(pool, PHRASE_SENTENCE_CONVERTED, {"type", say_name(pool, through->name)},
               {"value", say_claimed_value(pool, &claim)}, {"role", role});
}

const Statement *conversion_claim_none(StepContext *context, const Type *type,
                                       const Statement *words) {
    Value value = value_in_type(context, type);
    if (!value_is_known(&value))
        return words;
    Claim claim = claim_in_type(context, type);
    claim.value = *value_told(context);
    return say_claim(context->pool, &claim, words);
}
