/* Reading and setting bit-fields, found by following each bit of a struct through the registers. */
#include <string.h>

#include "meaning/algebra.h"
#include "meaning/idiom/finder.h"

enum { REGISTER_BITS = 64 };

/* A smaller code is the number of a bit of the bytes that were loaded. */
enum { BIT_ZERO = REGISTER_BITS, BIT_ONE, BIT_OTHER };

typedef struct {
    uint8_t bits[REGISTER_BITS];
    const Term *loaded; /* a TERM_PART of a struct, or NULL */
    InstructionMask steps;
} BitMap;

static BitMap filled(uint8_t code) {
    BitMap map = {0};
    memset(map.bits, code, sizeof map.bits);
    return map;
}

/* `count` bits from bit `from` go to bit `to`, with zeros below them and `fill` above. */
static BitMap moved(BitMap map, unsigned from, unsigned count, unsigned to, uint8_t fill) {
    BitMap result = map;
    for (unsigned i = 0; i < REGISTER_BITS; i++) {
        unsigned source = i - to + from;
        result.bits[i] = i < to                   ? BIT_ZERO
                         : i - to >= count        ? fill
                         : source < REGISTER_BITS ? map.bits[source]
                                                  : BIT_OTHER;
    }
    return result;
}

static BitMap extracted(BitMap map, unsigned from, unsigned count, bool is_signed) {
    if (count == 0 || from >= REGISTER_BITS || count > REGISTER_BITS - from)
        return filled(BIT_OTHER);
    return moved(map, from, count, 0, is_signed ? map.bits[from + count - 1] : BIT_ZERO);
}

static BitMap shifted_left(BitMap map, unsigned count) {
    return moved(map, 0, REGISTER_BITS, count, BIT_OTHER);
}

/* An AND if `neutral` is a one, and an OR if it is a zero. */
static BitMap combined(BitMap a, BitMap b, uint8_t neutral) {
    uint8_t decisive = neutral == BIT_ONE ? BIT_ZERO : BIT_ONE;
    if (a.loaded && b.loaded && a.loaded != b.loaded)
        return filled(BIT_OTHER);
    for (unsigned i = 0; i < REGISTER_BITS; i++)
        if (a.bits[i] == neutral || b.bits[i] == decisive)
            a.bits[i] = b.bits[i];
        else if (b.bits[i] != neutral && a.bits[i] != decisive && a.bits[i] != b.bits[i])
            a.bits[i] = BIT_OTHER;
    a.loaded = a.loaded ? a.loaded : b.loaded;
    a.steps |= b.steps;
    return a;
}

/* Where nothing can carry, a sum is an OR. */
static BitMap summed(BitMap a, BitMap b) {
    BitMap sum = combined(a, b, BIT_ZERO);
    for (unsigned i = 0; i < REGISTER_BITS; i++)
        if (a.bits[i] != BIT_ZERO && b.bits[i] != BIT_ZERO)
            return moved(sum, 0, i, 0, BIT_OTHER);
    return sum;
}

/* Some or all of a struct's bytes as a TERM_PART; NULL for any other term. */
static const Term *bytes_of_struct(Terms *terms, const Term *term, const Operand *memory) {
    if (memory->kind != OPERAND_MEMORY || 8 * memory->size > REGISTER_BITS)
        return NULL;
    if (term_has_type(term, TYPE_STRUCT) && term_is_object(term))
        return term_make(terms, (Term){.kind = TERM_PART, .left = term, .size = memory->size});
    return term_is(term, TERM_PART) && term_has_type(term->left, TYPE_STRUCT) ? term : NULL;
}

static BitMap in_register(const FunctionAnalysis *analysis, Register reg) {
    const BitMap *map = g_hash_table_lookup(analysis->idioms->bit_maps, GUINT_TO_POINTER(reg));
    return map ? *map : filled(reg == NO_REGISTER ? BIT_ZERO : BIT_OTHER);
}

static BitMap read_source(const FunctionAnalysis *analysis, const Operand *operand,
                          const Term *term) {
    BitMap map = filled(BIT_OTHER);
    unsigned bits = 8 * operand->size;
    const Term *loaded = bytes_of_struct(analysis->terms, term, operand);
    if (term_is(term, TERM_CONSTANT)) {
        for (unsigned i = 0; i < REGISTER_BITS; i++)
            map.bits[i] = (uint64_t)term->value >> i & 1 ? BIT_ONE : BIT_ZERO;
        map.steps = idiom_constant_steps(analysis, operand);
    } else if (loaded) {
        for (unsigned i = 0; i < bits; i++)
            map.bits[i] = (uint8_t)i;
        map.loaded = loaded;
    } else if (operand->kind == OPERAND_REGISTER) {
        map = moved(in_register(analysis, operand->reg), 8 * operand->offset, bits, 0, BIT_OTHER);
        bool is_signed = operand->adjust == ADJUST_SHIFT_RIGHT_SIGNED;
        if (operand->adjust == ADJUST_SHIFT_RIGHT || is_signed)
            return extracted(map, operand->amount, bits - operand->amount, is_signed);
        if (operand->adjust != ADJUST_NONE)
            return operand->adjust == ADJUST_SHIFT_LEFT ? shifted_left(map, operand->amount)
                                                        : filled(BIT_OTHER);
    }
    return map;
}

static BitMap inserted(BitMap whole, BitMap part, unsigned at, unsigned count) {
    BitMap hole = filled(BIT_ONE);
    for (unsigned i = at; i < REGISTER_BITS && i - at < count; i++)
        hole.bits[i] = BIT_ZERO;
    return combined(combined(whole, hole, BIT_ONE), moved(part, 0, count, at, BIT_ZERO), BIT_ZERO);
}

/* `lea` serves as a shift. */
static BitMap scaled_index(const FunctionAnalysis *analysis, const Operand *memory) {
    bool doubles = memory->reg == memory->index && !memory->amount;
    if (memory->value || (memory->reg != NO_REGISTER && !doubles))
        return filled(BIT_OTHER);
    return shifted_left(in_register(analysis, memory->index), doubles ? 1 : memory->amount);
}

static BitMap new_value(const FunctionAnalysis *analysis, const Meaning *meaning) {
    const Instruction *instruction = analysis->instruction;
    const Operand *operands = instruction->src;
    BitMap src[4];
    unsigned number[4], bits = 8 * operands[0].size; /* a constant source, or too many bits */
    for (unsigned i = 0; i < G_N_ELEMENTS(src); i++) {
        src[i] = read_source(analysis, &operands[i], meaning->src[i]);
        number[i] =
            term_is(meaning->src[i], TERM_CONSTANT) ? (uint8_t)meaning->src[i]->value : bits;
    }
    bool is_signed = instruction->number == NUMBER_SIGNED, is_placed = number[1] < bits;
    bool doubles = operands[0].kind == OPERAND_REGISTER && operands[1].kind == OPERAND_REGISTER &&
                   operands[0].reg == operands[1].reg && !operands[1].adjust;
    switch (meaning->operation) {
    case OP_MOVE:
        return src[0];
    case OP_ZERO_EXTEND:
    case OP_SIGN_EXTEND:
        return extracted(src[0], 0, bits, meaning->operation == OP_SIGN_EXTEND);
    case OP_AND:
    case OP_OR:
        return combined(src[0], src[1], meaning->operation == OP_AND ? BIT_ONE : BIT_ZERO);
    case OP_ADD:
        return doubles ? shifted_left(src[0], 1) : summed(src[0], src[1]);
    case OP_ADDRESS:
        return scaled_index(analysis, &operands[0]);
    case OP_SHIFT_LEFT:
        return is_placed ? shifted_left(src[0], number[1]) : filled(BIT_OTHER);
    case OP_SHIFT_RIGHT:
        return extracted(src[0], number[1], is_placed ? bits - number[1] : 0, is_signed);
    case OP_EXTRACT_BITS:
        return extracted(src[0], number[1], is_placed ? number[2] : 0, is_signed);
    case OP_INSERT_BITS:
        return is_placed ? inserted(src[3], src[0], number[1], number[2]) : filled(BIT_OTHER);
    default:
        return filled(BIT_OTHER);
    }
}

/* The next bit-field that lies wholly in a part of a struct, and the bit that it starts at. */
static const Member *next_field(const Term *part, const Member *after, unsigned *first) {
    const Type *type = part->left->type;
    for (const Member *member = after ? after + 1 : type->members;
         member < type->members + type->member_count; member++) {
        int64_t start = 8 * ((int64_t)member->offset - part->value) + member->bit_offset;
        *first = (unsigned)start;
        if (member->bit_size && member->name && start >= 0 &&
            start + member->bit_size <= 8 * (int64_t)part->size)
            return member;
    }
    return NULL;
}

/* How many low bytes of the map are a field's value, as a power of two. */
static unsigned bytes_of_field(const BitMap *map, const Member *field, unsigned first) {
    unsigned right = 0;
    uint8_t fill = field->type->is_signed ? (uint8_t)(first + field->bit_size - 1) : BIT_ZERO;
    while (right < REGISTER_BITS &&
           map->bits[right] == (right < field->bit_size ? first + right : fill))
        right++;
    unsigned size = right < 8 ? 0 : 1U << g_bit_nth_msf(right / 8, -1);
    return 8 * size >= field->bit_size ? size : 0;
}

/* To compare a field, a compiler need only mask it where it lies. NULL if that is not the map. */
static const Term *field_in_place(Terms *terms, const BitMap *map, const Member *field,
                                  unsigned first) {
    enum { INT_BYTES = sizeof(int32_t), INT_BITS = 8 * INT_BYTES };
    for (unsigned i = 0; i < INT_BITS; i++)
        if (map->bits[i] != (i - first < field->bit_size ? i : BIT_ZERO))
            return NULL;
    if (first + field->bit_size >= INT_BITS)
        return NULL;
    const Term *term = object_bit_field(terms, map->loaded->left, field);
    if (term_size(term) < INT_BYTES)
        term = algebra_extend(terms, term, term_size(term), INT_BYTES, term->type->is_signed);
    if (field->type->is_signed)
        term = algebra_binary(terms, "&", term, term_constant(terms, (1 << field->bit_size) - 1),
                              NUMBER_BITS, INT_BYTES);
    return algebra_binary(terms, "<<", term, term_constant(terms, first), NUMBER_BITS, INT_BYTES);
}

static void recognize_read(FunctionAnalysis *analysis, Meaning *meaning, const BitMap *map) {
    Terms *terms = analysis->terms;
    unsigned first = 0;
    for (const Member *field = NULL; (field = next_field(map->loaded, field, &first));) {
        unsigned size = MIN(bytes_of_field(map, field, first), analysis->instruction->dst[0].size);
        const Term *term = object_bit_field(terms, map->loaded->left, field);
        const Term *in_place = field_in_place(terms, map, field, first);
        meaning->dst[0] = in_place ? in_place : meaning->dst[0];
        if (size < MAX(term_size(term), analysis->instruction->dst[0].size))
            continue;
        const Term *held = size == term_size(term) ? term
                                                   : algebra_extend(terms, term, term_size(term),
                                                                    size, term->type->is_signed);
        meaning->dst[0] = held;
        Idiom idiom = {IDIOM_FIELD_READ, .goal = term, .size = size, .type = held->type};
        idiom_complete(analysis, idiom, map->steps);
    }
}

/* The field that is the only one to change, if bytes of a struct are given these bits. */
static void recognize_store(FunctionAnalysis *analysis, const Term *part, const BitMap *map) {
    unsigned first = 0;
    for (const Member *field = NULL; (field = next_field(part, field, &first));) {
        bool is_only_change = true, changes = false;
        for (unsigned i = 0; i < 8 * part->size; i++) {
            changes |= map->bits[i] != i;
            is_only_change &= map->bits[i] == i || i - first < field->bit_size;
        }
        const Term *term = object_bit_field(analysis->terms, part->left, field);
        Idiom idiom = {IDIOM_FIELD_STORE, .goal = term, .type = term->type};
        if (changes && is_only_change)
            idiom_complete(analysis, idiom, map->steps);
    }
}

static bool has_loaded_bit(const BitMap *map) {
    for (unsigned i = 0; i < REGISTER_BITS; i++)
        if (map->bits[i] < REGISTER_BITS)
            return true;
    return false;
}

static BitMap constant_bits(BitMap map) {
    BitMap constant = filled(BIT_OTHER);
    for (unsigned i = 0; i < REGISTER_BITS; i++)
        if (map.bits[i] == BIT_ZERO || map.bits[i] == BIT_ONE)
            constant.bits[i] = map.bits[i];
    return constant;
}

static gboolean was_loaded(void *reg, void *map, void *unused) {
    (void)reg, (void)unused;
    return ((const BitMap *)map)->loaded != NULL;
}

/* In optimized code `p->flag` means other bits as soon as `p` moves on, with or without a store. */
static bool may_change_names(const FunctionAnalysis *analysis) {
    const Instruction *instruction = analysis->instruction;
    const Meaning *before = &analysis->meanings[instruction->index] - 1;
    if (instruction->index == analysis->idioms->first)
        return false;
    const Instruction *previous = analysis->image->instructions->pdata[instruction->index - 1];
    return previous->dst[0].kind == OPERAND_MEMORY ||
           (before->object[0] && before->object[0] != term_unwidened(before->dst[0]));
}

void recognize_bit_fields(FunctionAnalysis *analysis, Meaning *meaning) {
    const Instruction *instruction = analysis->instruction;
    const Operand *target = &instruction->dst[0];
    GHashTable *maps = analysis->idioms->bit_maps;
    if (may_change_names(analysis))
        g_hash_table_foreach_remove(maps, was_loaded, NULL);
    BitMap map = new_value(analysis, meaning), old = filled(BIT_ZERO);
    if (target->kind == OPERAND_REGISTER && !target->clears)
        old = constant_bits(in_register(analysis, target->reg));
    FOR_EACH_REGISTER (reg, instruction->writes)
        g_hash_table_remove(maps, GUINT_TO_POINTER(reg));
    if (instruction->dst_count != 1 || 8 * target->size > REGISTER_BITS)
        return;
    if (target->kind == OPERAND_MEMORY) {
        if (map.loaded && map.loaded == bytes_of_struct(analysis->terms,
                                                        term_of_operand(analysis, target), target))
            recognize_store(analysis, map.loaded, &map);
        return;
    }
    bool is_known = term_is(term_unwidened(meaning->dst[0]), TERM_MEMBER);
    if (map.loaded && !is_known && !target->offset)
        recognize_read(analysis, meaning, &map);
    map = inserted(old, map, 8 * target->offset, 8 * target->size);
    map.loaded = has_loaded_bit(&map) ? map.loaded : NULL;
    map.steps = map.loaded ? map.steps | idiom_step(instruction) : 0;
    g_hash_table_insert(maps, GUINT_TO_POINTER(target->reg), g_memdup2(&map, sizeof map));
}
