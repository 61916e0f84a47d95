/* Sentences for instructions that compute, and the plain effects of any instruction at all. */
#include <inttypes.h>

#include "explain/step_context.h"

static const char *operation_key(const Moment *moment) {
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
    Operation operation = moment->meaning->operation;
    const Thing *first = &moment->src[0], *second = &moment->src[1];
    bool doubles = operation == OP_ADD && first->operand->kind == OPERAND_REGISTER &&
                   second->operand->kind == OPERAND_REGISTER &&
                   first->operand->reg == second->operand->reg &&
                   first->operand->offset == second->operand->offset && !second->operand->amount;
    if (doubles)
        return "double";
    if (operation == OP_ADD &&
        (second->operand->kind == OPERAND_IMMEDIATE || first->operand->kind == OPERAND_MEMORY))
        return "add-to";
    if (operation == OP_SHIFT_RIGHT && moment->instruction->number == NUMBER_SIGNED)
        return "shift-right-signed";
    return keys[operation];
}

/* A mask reads better in hexadecimal, and a shifted register must be said to be shifted. */
static const char *operand_phrase(Moment *moment, unsigned i) {
    Words *words = moment->words;
    Operation operation = moment->meaning->operation;
    const Thing *thing = &moment->src[i];
    if (i >= moment->instruction->src_count)
        return "";
    if (thing->operand->kind == OPERAND_IMMEDIATE && operation >= OP_AND && operation <= OP_XOR &&
        thing->bits > 9)
        return words_address(words, (uint64_t)thing->bits);
    if (thing->operand->kind != OPERAND_REGISTER || thing->operand->amount == 0)
        return thing_phrase(moment, thing);
    Operand whole = *thing->operand;
    Thing plain = {.operand = &whole, .where = thing->where, .value = thing->value};
    bool goes_left = whole.adjust == ADJUST_SHIFT_LEFT || whole.adjust >= ADJUST_ZERO_EXTEND;
    const char *id = goes_left                             ? "compute.shifted-left"
                     : whole.adjust == ADJUST_ROTATE_RIGHT ? "compute.rotated"
                                                           : "compute.shifted-right";
    return SAY(words, id, "a", thing_phrase(moment, &plain), "bits",
               words_count(words, whole.amount, "bit"));
}

static const char *outcome(Moment *moment) {
    Words *words = moment->words;
    const Thing *result = &moment->dst[0];
    const char *equals = thing_equals(moment, result);
    if (moment->instruction->dst_count == 2)
        return SAY(words,
                   moment->meaning->operation == OP_DIVIDE ? "compute.remainder"
                                                           : "compute.high-half",
                   "equals", equals, "second", thing_equals(moment, &moment->dst[1]));
    const Term *term = moment->meaning->dst[0];
    const char *object = term_is(term, TERM_ADDRESS) && !term_is_fixed_object(term->left) &&
                                 !moment->meaning->object[0] && result->value &&
                                 result->value[0] != '&'
                             ? words_term(words, term->left)
                             : NULL;
    return object
               ? SAY(words, "compute.address", "equals", equals, "name", words_code(words, object))
               : equals;
}

/* Whether the true result of signed or unsigned integer arithmetic did not fit its type. */
static bool wrapped_around(const Moment *moment) {
    const Thing *a = &moment->src[0], *b = &moment->src[1], *result = &moment->dst[0];
    Operation operation = moment->meaning->operation;
    unsigned size = result->operand->size;
    bool applies = (operation == OP_ADD || operation == OP_SUBTRACT || operation == OP_MULTIPLY) &&
                   moment->instruction->dst_count == 1 && a->value && b->value && result->value &&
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

static const char *tell_canary_check(Moment *moment) {
    bool matches = moment->src[0].bits == moment->src[1].bits;
    sentence_brief(moment, "check-canary", NULL);
    return SAY(moment->words, matches ? "compare.canary-intact" : "compare.canary-changed");
}

const char *tell_arithmetic(Moment *moment) {
    Words *words = moment->words;
    const Instruction *instruction = moment->instruction;
    const Meaning *meaning = moment->meaning;
    if (term_is(meaning->src[0], TERM_CANARY) && term_is(meaning->src[1], TERM_CANARY))
        return tell_canary_check(moment);
    if (moment_makes_address(moment))
        return tell_address(moment);
    bool is_packed =
        instruction->number == NUMBER_PACKED && meaning->operation == instruction->operation;
    if (is_packed || instruction->dst_count == 0 || instruction->src_count == 0)
        return tell_effects(moment);
    bool by_bits = meaning->operation >= OP_SHIFT_LEFT && meaning->operation <= OP_ROTATE_RIGHT;
    unsigned first = meaning->is_swapped;
    const char *b = operand_phrase(moment, 1 - first);
    if (by_bits && moment->src[1].operand->kind == OPERAND_IMMEDIATE)
        b = words_count(words, (uint64_t)moment->src[1].bits, "bit");
    const char *action = SAY(words, words_id(words, "operation", operation_key(moment)), "a",
                             operand_phrase(moment, first), "b", b, "c", operand_phrase(moment, 2),
                             "d", operand_phrase(moment, 3));
    const char *clause = SAY(words, "compute.clause", "action", action, "outcome", outcome(moment));
    bool updates = moment->dst[0].operand->kind == OPERAND_MEMORY;
    sentence_brief(moment, updates ? "update" : "compute", moment->dst[0].brief);
    return words_then(words, sentence_is(moment, clause),
                      wrapped_around(moment) ? SAY(words, "compute.wrapped") : NULL);
}

static void add_register_effects(Moment *moment, GPtrArray *effects) {
    Words *words = moment->words;
    const Instruction *instruction = moment->instruction;
    RegisterSet others = instruction->writes;
    for (unsigned i = 0; i < instruction->dst_count; i++) {
        const Thing *thing = &moment->dst[i];
        if (thing->operand->kind != OPERAND_REGISTER)
            continue;
        others &= ~register_bit(thing->operand->reg);
        g_ptr_array_add(effects,
                        (gpointer)SAY(words, thing->value ? "effect.sets" : "effect.changes",
                                      "name", thing_place(moment, thing), "value",
                                      thing_value(moment, thing)));
    }
    for (unsigned i = 0; i < moment->record->change_count; i++) {
        Register reg = moment->record->changes[i].reg;
        Bank bank = moment->arch->registers[reg].bank;
        if (!register_in(others, reg) || bank == BANK_X87 || bank == BANK_FLAGS)
            continue;
        g_ptr_array_add(effects, (gpointer)SAY(words, "effect.changes", "name",
                                               words_register_code(words, reg)));
    }
    if (instruction->x87_depth_change < 0)
        g_ptr_array_add(effects, (gpointer)SAY(words, "effect.pops-x87"));
    if (register_in(instruction->writes, moment->arch->flags))
        g_ptr_array_add(effects, (gpointer)SAY(words, "effect.flags"));
}

static void add_memory_effects(Moment *moment, GPtrArray *effects) {
    Words *words = moment->words;
    for (unsigned i = 0; i < moment->record->access_count; i++) {
        const Access *access = &moment->record->accesses[i];
        g_auto(Place) place;
        replay_place(moment->replay, access->address, access->size, &place);
        const char *name = thing_place_name(moment, &place);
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

const char *tell_effects(Moment *moment) {
    Words *words = moment->words;
    const char *mnemonic = words_code(words, moment->instruction->mnemonic);
    const char *own = words_id(words, "mnemonic", moment->instruction->mnemonic);
    sentence_brief(moment, "other", moment->instruction->mnemonic);
    if (templates_has(words->templates, own))
        return SAY(words, own);
    if (moment->meaning->operation == OP_NOP) {
        sentence_brief(moment, "nothing", NULL);
        return SAY(words, "effect.nothing", "mnemonic", mnemonic);
    }
    if (moment->instruction->x87_depth_change < 0 && moment->instruction->dst_count == 0 &&
        !register_in(moment->instruction->writes, moment->arch->flags))
        return SAY(words, "effect.discards-x87");
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    add_memory_effects(moment, effects);
    add_register_effects(moment, effects);
    const char *id = effects->len == 0                              ? "effect.unseen"
                     : moment->instruction->number == NUMBER_PACKED ? "effect.packed"
                                                                    : "effect.list";
    return SAY(words, id, "mnemonic", mnemonic, "effects", words_list(words, effects));
}
