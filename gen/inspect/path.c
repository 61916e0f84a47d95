#include "inspect/path.h"

#include <inttypes.h>

Range member_bytes(const Member *member) {
    uint64_t size =
        member->bit_size ? (member->bit_offset + member->bit_size + 7) / 8 : member->type->size;
    return (Range){member->offset, member->offset + size};
}

void path_append_member(GString *name, const char *member) {
    if (!name || !member)
        return;
    if (!g_str_has_suffix(name->str, "->"))
        g_string_append_c(name, '.');
    g_string_append(name, member);
}

void path_append_index(GString *name, uint64_t index) {
    if (name)
        g_string_append_printf(name, "[%" PRIu64 "]", index);
}

char *path_text(const GString *name) {
    if (g_str_has_suffix(name->str, "->"))
        return g_strdup_printf("*%.*s", (int)name->len - 2, name->str);
    return g_strdup(name->str);
}

static bool member_holds(const Path *path, const Member *member, Range range) {
    Range bytes = member_bytes(member);
    return !member->bit_size && range.start >= path->address + bytes.start &&
           range.end <= path->address + bytes.end;
}

/* Several views of a union hold the same bytes, so one is chosen only if it alone fits exactly. */
static bool fits_exactly(const Path *path, const Member *member, Range range) {
    Path inner = {member->type, path->address + member->offset, NULL};
    path_narrow(&inner, range);
    return !type_is_aggregate(inner.type) && inner.type->size == range.end - range.start;
}

static const Member *member_holding(const Path *path, Range range) {
    const Member *found = NULL;
    for (unsigned i = 0; i < path->type->member_count; i++) {
        const Member *member = &path->type->members[i];
        if (!member_holds(path, member, range))
            continue;
        if (path->type->kind == TYPE_STRUCT)
            return member;
        if (!fits_exactly(path, member, range))
            continue;
        if (found)
            return NULL;
        found = member;
    }
    return found;
}

static bool step_to_element(Path *path, Range range) {
    uint64_t size = path->type->target->size;
    if (size == 0 || range.start < path->address || range.end > path->address + path->type->size)
        return false;
    uint64_t index = (range.start - path->address) / size;
    if (range.end > path->address + (index + 1) * size)
        return false;
    path_append_index(path->name, index);
    path->address += index * size;
    path->type = path->type->target;
    return true;
}

bool path_step(Path *path, Range range) {
    if (path->type->kind == TYPE_ARRAY)
        return step_to_element(path, range);
    const Member *member = type_is_aggregate(path->type) ? member_holding(path, range) : NULL;
    if (!member)
        return false;
    path_append_member(path->name, member->name);
    path->address += member->offset;
    path->type = member->type;
    return true;
}

void path_narrow(Path *path, Range range) {
    while (path_step(path, range))
        continue;
}

bool path_starts_array(const Type *type, uint64_t offset) {
    Path path = {type, 0, NULL};
    do {
        if (path.address == offset && path.type->kind == TYPE_ARRAY)
            return true;
    } while (path_step(&path, (Range){offset, offset + 1}));
    return offset == 0 && type->kind == TYPE_STRUCT;
}

bool path_is_hole(const Type *type, uint64_t offset) {
    if (type->kind == TYPE_ARRAY)
        return type->target->size && path_is_hole(type->target, offset % type->target->size);
    if (!type_is_aggregate(type))
        return type->is_x87 && offset >= X87_BYTES;
    for (unsigned i = 0; i < type->member_count; i++) {
        const Member *member = &type->members[i];
        Range bytes = member_bytes(member);
        if (offset >= bytes.start && offset < bytes.end &&
            (member->bit_size || !path_is_hole(member->type, offset - bytes.start)))
            return false;
    }
    return true;
}
