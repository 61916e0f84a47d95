#include "inspect/path.h"

bool object_ids_equal(ObjectId a, ObjectId b) {
    return a.variable == b.variable && a.call == b.call && a.block == b.block &&
           a.literal == b.literal;
}

guint object_id_hash(const void *data) {
    const ObjectId *id = data;
    return g_direct_hash(id->variable) + 31 * id->call + id->block + (guint)id->literal;
}

gboolean object_id_equal(const void *first, const void *second) {
    return object_ids_equal(*(const ObjectId *)first, *(const ObjectId *)second);
}

const Path *path_new(Pool *pool, Path path) {
    return POOL_COPY(pool, &path);
}

const Path *path_name(Pool *pool, const Path *whole, const char *name) {
    return name ? path_new(pool, (Path){PATH_NAME, .whole = whole, .name = name}) : whole;
}

const Path *path_element(Pool *pool, const Path *whole, uint64_t index) {
    return path_new(pool, (Path){PATH_ELEMENT, .whole = whole, .number = index});
}

bool path_step_in(Pool *pool, const Path **path, Subobject *part, Range range) {
    if (!subobject_step(part, range))
        return false;
    *path = part->member ? path_name(pool, *path, part->member->name)
                         : path_element(pool, *path, part->index);
    return true;
}

const Path *path_of_start_word(Pool *pool, unsigned index) {
    return index ? path_element(pool, path_name(pool, NULL, "argv"), index - 1)
                 : path_name(pool, NULL, "argc");
}

const Path *path_root(const Path *path) {
    while (path->whole && path->whole->kind != PATH_FUNCTION)
        path = path->whole;
    return path;
}

bool paths_equal(const Path *a, const Path *b) {
    if (!a || !b)
        return a == b;
    return a->kind == b->kind && a->number == b->number && a->last == b->last &&
           g_strcmp0(a->name, b->name) == 0 && paths_equal(a->whole, b->whole);
}
