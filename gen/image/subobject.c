#include "image/subobject.h"

Range member_bytes(const Member *member) {
    uint64_t size =
        member->bit_size ? (member->bit_offset + member->bit_size + 7) / 8 : member->type->size;
    return (Range){member->offset, member->offset + size};
}

const Member *type_member_holding(const Type *type, Range bytes, const Member *after) {
    for (unsigned i = after ? after - type->members + 1 : 0; i < type->member_count; i++) {
        const Member *member = &type->members[i];
        if (!member->bit_size &&
            range_covers(member_bytes(member), bytes.start, bytes.end - bytes.start))
            return member;
    }
    return NULL;
}

/* Several views of a union hold the same bytes, so one is chosen only if it alone fits exactly. */
static const Member *only_fitting_view(const Type *type, Range bytes) {
    const Member *found = NULL;
    for (const Member *view = NULL; (view = type_member_holding(type, bytes, view));) {
        const Type *inner = subobject_holding(view->type, view->offset, bytes).type;
        if (type_is_aggregate(inner) || inner->size != bytes.end - bytes.start)
            continue;
        if (found)
            return NULL;
        found = view;
    }
    return found;
}

static bool step_to_element(Subobject *part, Range bytes) {
    const Type *element = part->type->target;
    if (element->size == 0 || bytes.end > part->type->size)
        return false;
    uint64_t index = bytes.start / element->size;
    if (bytes.end > (index + 1) * element->size)
        return false;
    *part = (Subobject){element, part->address + index * element->size, NULL, index};
    return true;
}

bool subobject_step(Subobject *part, Range range) {
    const Type *type = part->type;
    if (!type || !type_is_aggregate(type) || range.start < part->address)
        return false;
    Range bytes = {range.start - part->address, range.end - part->address};
    if (type->kind == TYPE_ARRAY)
        return step_to_element(part, bytes);
    const Member *member = type->kind == TYPE_UNION ? only_fitting_view(type, bytes)
                                                    : type_member_holding(type, bytes, NULL);
    if (member)
        *part = (Subobject){member->type, part->address + member->offset, member, 0};
    return member != NULL;
}

Subobject subobject_holding(const Type *type, uint64_t address, Range range) {
    Subobject part = {.type = type, .address = address};
    while (subobject_step(&part, range))
        continue;
    return part;
}

bool type_starts_array(const Type *type, uint64_t offset) {
    Subobject part = {.type = type};
    do {
        if (part.address == offset && part.type->kind == TYPE_ARRAY)
            return true;
    } while (subobject_step(&part, (Range){offset, offset + 1}));
    return offset == 0 && type->kind == TYPE_STRUCT;
}

bool type_has_hole_at(const Type *type, uint64_t offset) {
    if (type->kind == TYPE_ARRAY)
        return type->target->size && type_has_hole_at(type->target, offset % type->target->size);
    if (!type_is_aggregate(type))
        return type->is_x87 && offset >= X87_BYTES;
    for (unsigned i = 0; i < type->member_count; i++) {
        const Member *member = &type->members[i];
        Range bytes = member_bytes(member);
        if (offset >= bytes.start && offset < bytes.end &&
            (member->bit_size || !type_has_hole_at(member->type, offset - bytes.start)))
            return false;
    }
    return true;
}
