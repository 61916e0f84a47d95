/* Sentences for instructions that compute, and the plain effects of any instruction at all. */
#include <inttypes.h>

#include "explain/step_context.h"

static const char *operation_key(const StepContext *context) {
    static const char *const keys[OP_TRAP + 1] = {
        [OP_ADD] = "add",
        [OP_SUBTRACT] = "subtract",
        [OP_ADD_CARRY] = "add-carry",
        [OP_SUBTRACT_BORROW] = "subtract-borrow",
        [OP_MULTIPLY] = "multiply",
        [OP_MULTIPLY_HIGH] = "multiply-high",
        [OP_MULTIPLY_ADD] = "multiply-add",
        [OP_MULTIPLY_SUBTRACT] = "multiply-subtract",
        [OP_DIVIDE] = "divide",
        [OP_AND] = "and",
        [OP_AND_NOT] = "and-not",
        [OP_OR] = "or",
        [OP_XOR] = "xor",
        [OP_SHIFT_LEFT] = "shift-left",
        [OP_SHIFT_RIGHT] = "shift-right",
        [OP_ROTATE_LEFT] = "rotate-left",
        [OP_ROTATE_RIGHT] = "rotate-right",
        [OP_NEGATE] = "negate",
        [OP_NOT] = "not",
        [OP_ABSOLUTE] = "absolute",
        [OP_SQUARE_ROOT] = "square-root",
        [OP_BYTE_SWAP] = "byte-swap",
        [OP_EXTRACT_BITS] = "extract",
        [OP_INSERT_BITS] = "insert",
    };
    Operation operation = context->meaning->operation;
    const OperandValue *first = &context->src[0], *second = &context->src[1];
    bool doubles = operation == OP_ADD && first->operand->kind == OPERAND_REGISTER &&
                   second->operand->kind == OPERAND_REGISTER &&
                   first->operand->reg == second->operand->reg &&
                   first->operand->offset == second->operand->offset && !second->operand->amount;
    if (doubles)
        return "double";
    if (operation == OP_ADD &&
        (second->operand->kind == OPERAND_IMMEDIATE || first->operand->kind == OPERAND_MEMORY))
        return "add-to";
    if (operation == OP_SHIFT_RIGHT && context->instruction->number == NUMBER_SIGNED)
        return "shift-right-signed";
    return keys[operation];
}

/* A mask reads better in hexadecimal, and a shifted register must be said to be shifted. */
static const char *source_phrase(StepContext *context, unsigned i) {
    Words *words = context->words;
    Operation operation = context->meaning->operation;
    const OperandValue *thing = &context->src[i];
    if (i >= context->instruction->src_count)
        return "";
    if (thing->operand->kind == OPERAND_IMMEDIATE && operation_is(operation, TRAIT_BITWISE) &&
        thing->bits > 9)
        return words_address(words, (uint64_t)thing->bits);
    if (thing->operand->kind != OPERAND_REGISTER || thing->operand->amount == 0)
        return operand_phrase(context, thing);
    Operand whole = *thing->operand;
    OperandValue plain = {.operand = &whole, .where = thing->where, .value = thing->value};
    bool goes_left = whole.adjust == ADJUST_SHIFT_LEFT || whole.adjust == ADJUST_ZERO_EXTEND ||
                     whole.adjust == ADJUST_SIGN_EXTEND;
    const char *id = goes_left                             ? "compute.shifted-left"
                     : whole.adjust == ADJUST_ROTATE_RIGHT ? "compute.rotated"
                                                           : "compute.shifted-right";
    return SAY(words, id, "a", operand_phrase(context, &plain), "bits",
               words_count(words, whole.amount, "bit"));
}

static const char *outcome(StepContext *context) {
    Words *words = context->words;
    const OperandValue *result = &context->dst[0];
    const char *equals = operand_equals(context, result);
    if (context->instruction->dst_count == 2)
        return SAY(words,
                   context->meaning->operation == OP_DIVIDE ? "compute.remainder"
                                                            : "compute.high-half",
                   "equals", equals, "second", operand_equals(context, &context->dst[1]));
    const Term *term = context->meaning->dst[0];
    const char *object = term_is(term, TERM_ADDRESS) && !term_is_fixed_object(term->left) &&
                                 !context->meaning->object[0] && result->value &&
                                 result->value[0] != '&'
                             ? words_term(words, term->left)
                             : NULL;
    return object
               ? SAY(words, "compute.address", "equals", equals, "name", words_code(words, object))
               : equals;
}

/* Whether the true result of signed or unsigned integer arithmetic did not fit its type. */
static bool wrapped_around(const StepContext *context) {
    const OperandValue *a = &context->src[0], *b = &context->src[1], *result = &context->dst[0];
    Operation operation = context->meaning->operation;
    unsigned size = result->operand->size;
    bool applies = (operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_MULTIPLY) &&
                   context->instruction->dst_count == 1 && a->value && b->value && result->value &&
                   size <= 8 && !b->operand->amount && a->type && a->type == result->type &&
                   (a->type->kind == TYPE_INTEGER || a->type->kind == TYPE_CHAR) &&
                   a->type->size == size;
    if (!applies)
        return false;
    bool is_signed = result->type->is_signed;
    Bits x = is_signed ? (Bits)bits_signed(a->bits, size) : a->bits;
    Bits y = (b->type ? b->type->is_signed : true) ? (Bits)bits_signed(b->bits, b->operand->size)
                                                   : b->bits;
    Bits exact = operation == OP_ADD ? x + y : operation == OP_SUBTRACT ? x - y : x * y;
    return exact != (is_signed ? (Bits)bits_signed(result->bits, size) : result->bits);
}

static const char *tell_canary_check(StepContext *context) {
    bool matches = context->src[0].bits == context->src[1].bits;
    sentence_brief(context, "check-canary", NULL);
    return SAY(context->words, matches ? "compare.canary-intact" : "compare.canary-changed");
}

const char *tell_arithmetic(StepContext *context) {
    Words *words = context->words;
    const Instruction *instruction = context->instruction;
    const Meaning *meaning = context->meaning;
    if (term_is(meaning->src[0], TERM_CANARY) && term_is(meaning->src[1], TERM_CANARY))
        return tell_canary_check(context);
    if (step_makes_address(context))
        return tell_address(context);
    bool is_packed =
        instruction->number == NUMBER_PACKED && meaning->operation == instruction->operation;
    if (is_packed || instruction->dst_count == 0 || instruction->src_count == 0)
        return tell_effects(context);
    bool by_bits = operation_is(meaning->operation, TRAIT_SHIFTS);
    unsigned first = meaning->is_swapped;
    const char *b = source_phrase(context, 1 - first);
    if (by_bits && context->src[1].operand->kind == OPERAND_IMMEDIATE)
        b = words_count(words, (uint64_t)context->src[1].bits, "bit");
    const char *action = SAY(words, words_id(words, "operation", operation_key(context)), "a",
                             source_phrase(context, first), "b", b, "c", source_phrase(context, 2),
                             "d", source_phrase(context, 3));
    const char *clause =
        SAY(words, "compute.clause", "action", action, "outcome", outcome(context));
    bool updates = context->dst[0].operand->kind == OPERAND_MEMORY;
    sentence_brief(context, updates ? "update" : "compute", context->dst[0].brief);
    return words_then(words, sentence_is(context, clause),
                      wrapped_around(context) ? SAY(words, "compute.wrapped") : NULL);
}

static void add_register_effects(StepContext *context, GPtrArray *effects) {
    Words *words = context->words;
    const Instruction *instruction = context->instruction;
    RegisterSet others = instruction->writes;
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        const OperandValue *thing = &context->dst[i];
        if (thing->operand->kind != OPERAND_REGISTER)
            continue;
        others &= ~register_bit(thing->operand->reg);
        g_ptr_array_add(effects,
                        (gpointer)SAY(words, thing->value ? "effect.sets" : "effect.changes",
                                      "name", operand_place(context, thing), "value",
                                      operand_value_text(context, thing)));
    }
    for (unsigned i = 0; i < context->record->change_count; i++) {
        Register reg = context->record->changes[i].reg;
        Bank bank = context->arch->registers[reg].bank;
        if (!register_in(others, reg) || bank == BANK_X87 || bank == BANK_FLAGS)
            continue;
        g_ptr_array_add(effects, (gpointer)SAY(words, "effect.changes", "name",
                                               words_register_code(words, reg)));
    }
    if (instruction->x87_depth_change < 0)
        g_ptr_array_add(effects, (gpointer)SAY(words, "effect.pops-x87"));
    if (register_in(instruction->writes, context->arch->flags))
        g_ptr_array_add(effects, (gpointer)SAY(words, "effect.flags"));
}

static void add_memory_effects(StepContext *context, GPtrArray *effects) {
    Words *words = context->words;
    for (unsigned i = 0; i < context->record->access_count; i++) {
        const Access *access = &context->record->accesses[i];
        g_auto(Place) place;
        replay_place(context->replay, access->address, access->size, &place);
        const char *name = operand_place_name(context, &place);
        if (!name)
            name = place.area == AREA_STACK ? SAY(words, "effect.stack", "address",
                                                  words_address(words, access->address))
                                            : SAY(words, "move.memory");
        g_ptr_array_add(effects,
                        (gpointer)SAY(words, access->is_write ? "effect.writes" : "effect.reads",
                                      "bytes", words_count(words, access->size, "byte"), "name",
                                      name));
    }
}

const char *tell_effects(StepContext *context) {
    Words *words = context->words;
    const char *mnemonic = words_code(words, context->instruction->mnemonic);
    const char *own = words_id(words, "mnemonic", context->instruction->mnemonic);
    sentence_brief(context, "other", context->instruction->mnemonic);
    if (templates_has(words->templates, own))
        return SAY(words, own);
    if (context->meaning->operation == OP_NOP) {
        sentence_brief(context, "nothing", NULL);
        return SAY(words, "effect.nothing", "mnemonic", mnemonic);
    }
    if (context->instruction->x87_depth_change < 0 && context->instruction->dst_count == 0 &&
        !register_in(context->instruction->writes, context->arch->flags))
        return SAY(words, "effect.discards-x87");
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    add_memory_effects(context, effects);
    add_register_effects(context, effects);
    const char *id = effects->len == 0                               ? "effect.unseen"
                     : context->instruction->number == NUMBER_PACKED ? "effect.packed"
                                                                     : "effect.list";
    return SAY(words, id, "mnemonic", mnemonic, "effects", words_list(words, effects));
}
