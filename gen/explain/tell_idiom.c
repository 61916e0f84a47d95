#include "explain/tell_idiom.h"

#include "explain/idiom.h"

/* A result narrower than its register is read again, at its own size. */
static const Statement *narrow_result(StepContext *context, const Idiom *idiom) {
    const OperandValue *whole = &context->dst[idiom->destination];
    if (idiom->size == whole->operand->size && context->instruction->dst_count == 1)
        return NULL;
    Operand *operand = POOL_COPY(context->pool, whole->operand);
    operand->size = (uint8_t)idiom->size;
    OperandValue result = operand_value_read(context, operand, NULL, idiom->type);
    return operand_has_value(&result) ? operand_equals(context, &result) : NULL;
}

static const Statement *completion(StepContext *context, const Idiom *idiom,
                                   const Statement *goal) {
    const Statement *equals = narrow_result(context, idiom);
    PhraseId of_field = equals ? PHRASE_IDIOM_FIELD_READ_IN : PHRASE_IDIOM_FIELD_READ;
    PhraseId of_division = equals ? PHRASE_IDIOM_COMPLETES_IN : PHRASE_IDIOM_COMPLETES;
    sentence_brief(context, PHRASE_BRIEF_COMPUTE, goal);
    return SAY(context->pool, idiom->kind == IDIOM_FIELD_READ ? of_field : of_division,
               {"goal", goal}, {"equals", equals});
}

/* NULL if the field is given no defined value. */
static const Statement *field_store(StepContext *context, const Idiom *idiom,
                                    const Statement *plain) {
    Pool *pool = context->pool;
    const OperandValue *target = &context->dst[0];
    uint64_t start =
        target->address - (term_is(target->term, TERM_PART) ? (uint64_t)target->term->value : 0);
    Value whole = inspect_memory(context->inspector, start, term_size(idiom->goal->left),
                                 idiom->goal->left->type);
    const Statement *name = sentence_term(context, idiom->goal), *value = NULL;
    for (unsigned i = 0; whole.kind == VALUE_LIST && i < whole.part_count; i++)
        if (g_strcmp0(whole.parts[i].name, idiom->goal->text) == 0 &&
            whole.parts[i].kind != VALUE_UNREAD)
            value = say_value(pool, &whole.parts[i]);
    if (!value)
        return NULL;
    sentence_brief(context, PHRASE_BRIEF_STORE, name);
    if (context->meaning->operation != OP_MOVE) /* x86 can mask the bytes where they lie */
        return SENTENCES(pool, plain,
                         SAY(pool, PHRASE_IDIOM_FIELD_SET, {"name", name}, {"value", value}));
    return SAY(pool, PHRASE_IDIOM_FIELD_STORE, {"source", operand_place(context, &context->src[0])},
               {"target", operand_subject(context, target)}, {"name", name}, {"value", value});
}

/* NULL for a step that holds only some of them. */
static const Statement *characters(StepContext *context, const Idiom *idiom,
                                   const Statement *text) {
    Pool *pool = context->pool;
    const OperandValue *target = &context->dst[0];
    const Statement *words = SAY(pool, PHRASE_IDIOM_CHARACTERS, {"text", text});
    if (bits_truncate(target->bits ^ (uint64_t)idiom->goal->value, idiom->size) ||
        target->operand->size < idiom->size)
        return NULL;
    if (idiom->is_last)
        return SAY(pool, PHRASE_IDIOM_STORE_CHARACTERS, {"characters", words},
                   {"target", operand_subject(context, target)});
    return SAY(pool, PHRASE_IDIOM_SET_CHARACTERS, {"characters", words},
               {"register", operand_place(context, target)});
}

const Statement *tell_idiom(StepContext *context, const Statement *plain) {
    static const PhraseId notes[IDIOM_KIND_COUNT] = {[IDIOM_DIVISION] = PHRASE_IDIOM_DIVISION_NOTE,
                                                     [IDIOM_FIELD_READ] = PHRASE_IDIOM_FIELD_NOTE,
                                                     [IDIOM_FIELD_STORE] = PHRASE_IDIOM_FIELD_NOTE};
    const Idiom *idiom = &context->meaning->idiom;
    const Statement *goal = idiom_goal(context->pool, context->image, idiom), *own = NULL;
    if (!goal || context->record->outcome != OUTCOME_DONE)
        return plain;
    if (notes[idiom->kind])
        NOTE(context, notes[idiom->kind]);
    if (idiom->kind == IDIOM_CHARACTERS)
        own = characters(context, idiom, goal);
    if (idiom->is_last && idiom->kind == IDIOM_FIELD_STORE)
        own = field_store(context, idiom, plain);
    if (own)
        return own;
    if (!idiom->is_last)
        return SENTENCES(context->pool, plain,
                         SAY(context->pool, PHRASE_IDIOM_TOWARD, {"goal", goal}));
    bool gives_value = idiom->kind == IDIOM_DIVISION || idiom->kind == IDIOM_FIELD_READ;
    return SENTENCES(context->pool, plain, gives_value ? completion(context, idiom, goal) : NULL);
}

/* The array that a pointer moves along, if that is a whole variable. */
static const Type *array_walked(const OperandValue *pointer) {
    const Pointee *pointee = value_pointee(&pointer->value);
    const Variable *variable = pointee && pointee->is_array ? pointee->object.variable : NULL;
    const Type *type = variable ? variable->type : NULL;
    bool is_array = type && type->kind == TYPE_ARRAY && type->size && type->target->size;
    return is_array && !pointee->counts_bytes && pointee->path->kind == PATH_NAME &&
                   !pointee->path->whole
               ? type
               : NULL;
}

void name_end_pointer(StepContext *context) {
    const Instruction *instruction = context->instruction;
    if (instruction->operation != OP_COMPARE && !instruction->compares)
        return;
    OperandValue *sides = &context->src[instruction_first_compared(instruction)];
    for (unsigned i = 0; instruction->src_count >= 2 && i < 2; i++) {
        const Type *array = array_walked(&sides[i]);
        OperandValue *end = &sides[!i];
        if (!array || end->name || !operand_has_value(end))
            continue;
        Pointee past = *value_pointee(&sides[i].value);
        if (end->bits != sides[i].bits - (uint64_t)past.offset + array->size)
            continue;
        past.offset = (int64_t)array->size;
        past.distance = (int64_t)(array->size / array->target->size);
        past.is_past_end = true;
        end->value = sides[i].value;
        end->value.bits = end->bits;
        end->value.pointee = POOL_COPY(context->pool, &past);
        return;
    }
}
