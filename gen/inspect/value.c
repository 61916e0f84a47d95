#include "inspect/value.h"

#include <math.h>
#include <string.h>

#include "analysis/shadow/undefined.h"
#include "analysis/threads/sync.h"
#include "inspect/decimal.h"
#include "inspect/format.h"

#define LEAST_LONG_NUMBER 10000000 /* eight characters; a minus sign counts as one */

const Type *type_of_tail(Pool *pool, const Type *type, uint64_t left) {
    bool has_members = type && type->kind == TYPE_STRUCT && type->member_count;
    const Member *last = has_members ? &type->members[type->member_count - 1] : NULL;
    if (!last || last->offset != type->size || last->type->kind != TYPE_ARRAY)
        return NULL;
    Type tail = *last->type;
    tail.length = tail.target->size ? left / tail.target->size : 0;
    tail.size = tail.length * tail.target->size;
    return tail.length ? POOL_COPY(pool, &tail) : NULL;
}

Value value_hex(uint64_t number) {
    return (Value){.kind = VALUE_INTEGER,
                   .bits = number,
                   .defined = UINT64_MAX,
                   .size = sizeof number,
                   .is_hex = true};
}

Value value_pointer(Pool *pool, uint64_t address, PointeeKind kind) {
    Value value = value_hex(address);
    value.kind = VALUE_POINTER;
    value.pointee = POOL_COPY(pool, &(Pointee){.kind = kind});
    return value;
}

Value value_code_address(Pool *pool, const Image *image, uint64_t address) {
    uint64_t code = arch_code_address(image->arch, address);
    const Function *function = image_function_at(image, code);
    Value value = value_hex(address);
    if (!function || code < function->entry)
        return value;
    Pointee place = {POINTEE_ADDRESS, function->name, .offset = (int64_t)(code - function->entry)};
    value.kind = VALUE_POINTER;
    value.pointee = POOL_COPY(pool, &place);
    return value;
}

Bits value_magnitude(const Value *value) {
    return value_is_negative(value) ? -bits_sign_extend(value->bits, value->size) : value->bits;
}

Value value_readable(Value value) {
    if (value.kind == VALUE_INTEGER && !value.type)
        value.is_hex |=
            value_magnitude(&value) >= LEAST_LONG_NUMBER / (value_is_negative(&value) ? 10 : 1);
    return value;
}

Value value_with_first_element(Pool *pool, Value value) {
    if (!value_names_array(&value))
        return value;
    Pointee element = *value.pointee;
    element.path = path_element(pool, element.path, 0);
    element.is_array = false;
    value.pointee = POOL_COPY(pool, &element);
    return value;
}

static bool points_to(const Value *value, PointeeKind kind) {
    return value->kind == VALUE_POINTER && value->pointee->kind == kind;
}

bool value_is_withheld(const Value *value) {
    return value->kind == VALUE_VARIES ||
           (value->kind == VALUE_POINTER && pointee_phrase(value->pointee->kind) != NO_PHRASE);
}

bool value_is_nan(const Value *value) {
    return value->kind == VALUE_FLOAT && isnan(float_decode(value->bits, value->size));
}

bool value_is_negative(const Value *value) {
    if (value->kind == VALUE_COMPLEX)
        return value_is_negative(&value->parts[0]);
    if (value->kind == VALUE_FLOAT)
        return !value_is_nan(value) && signbit(float_decode(value->bits, value->size));
    return value->kind == VALUE_INTEGER && value->is_signed && !value->is_hex &&
           bits_sign_extend(value->bits, value->size) >> 127;
}

bool value_is_decimal(const Value *value) {
    if (value->kind == VALUE_FLOAT)
        return decimal_of(value->bits, value->size).is_plain;
    return value->kind == VALUE_INTEGER && !value->is_hex;
}

bool value_is_address(const Value *value) {
    return (value->kind == VALUE_INTEGER && value->is_hex) || points_to(value, POINTEE_ADDRESS);
}

bool value_is_string(const Value *value) {
    return value->kind == VALUE_STRING || points_to(value, POINTEE_LITERAL);
}

/* An assembler's label, such as `.LC0`, may be none. */
static bool is_c_identifier(const char *name) {
    return name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] == '\0';
}

bool value_names_array(const Value *value) {
    if (!points_to(value, POINTEE_OBJECT))
        return false;
    const Pointee *pointee = value->pointee;
    const Path *path = pointee->path;
    bool is_variable = path->kind == PATH_NAME && !path->whole && is_c_identifier(path->name);
    return is_variable && pointee->is_array && pointee->distance == 0 && !pointee->is_dangling;
}

bool value_takes_address(const Value *value) {
    return points_to(value, POINTEE_OBJECT) && !value->pointee->is_array &&
           !value->pointee->counts_bytes && !value->pointee->path->is_pointer;
}

static bool pointees_equal(const Pointee *a, const Pointee *b) {
    return a->kind == b->kind && g_strcmp0(a->text, b->text) == 0 &&
           paths_equal(a->path, b->path) && a->distance == b->distance &&
           a->is_array == b->is_array && a->counts_bytes == b->counts_bytes &&
           a->is_dangling == b->is_dangling;
}

static bool floats_equal(const Value *a, const Value *b) {
    if (value_is_nan(a) || value_is_nan(b))
        return value_is_nan(a) && value_is_nan(b);
    return decimal_of(a->bits, a->size).rounded == decimal_of(b->bits, b->size).rounded &&
           value_is_negative(a) == value_is_negative(b);
}

static bool parts_equal(const Value *a, const Value *b) {
    for (unsigned i = 0; i < MIN(a->part_count, b->part_count); i++)
        if (g_strcmp0(a->parts[i].name, b->parts[i].name) != 0 ||
            !values_equal(&a->parts[i], &b->parts[i]))
            return false;
    return a->part_count == b->part_count;
}

const char *value_string(const Value *value) {
    return value->kind == VALUE_STRING ? value->text : value->pointee->text;
}

gboolean values_equal(const void *first, const void *second) {
    const Value *a = first, *b = second;
    if (value_is_address(a) || value_is_address(b))
        return value_is_address(a) && value_is_address(b) && a->bits == b->bits;
    if (value_is_string(a) && value_is_string(b))
        return g_str_equal(value_string(a), value_string(b)) && a->is_open == b->is_open;
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case VALUE_INTEGER:
    case VALUE_CHARACTER:
    case VALUE_BOOLEAN:
        return value_magnitude(a) == value_magnitude(b) &&
               value_is_negative(a) == value_is_negative(b);
    case VALUE_ENUMERATOR:
        return g_str_equal(a->text, b->text);
    case VALUE_FLOAT:
        return floats_equal(a, b);
    case VALUE_POINTER:
        return pointees_equal(a->pointee, b->pointee);
    case VALUE_SYNC:
        return a->sync->count == b->sync->count && a->sync->holders == b->sync->holders &&
               a->sync->waiters == b->sync->waiters;
    case VALUE_COMPLEX:
    case VALUE_LIST:
        return parts_equal(a, b);
    default:
        return a->hiding == b->hiding;
    }
}

guint value_hash(const void *data) {
    const Value *value = data;
    if (value->kind == VALUE_INTEGER || value_is_address(value))
        return (guint)value_magnitude(value);
    return value_is_string(value) ? g_str_hash(value_string(value)) : value->kind;
}
