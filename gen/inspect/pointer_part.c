#include "inspect/pointer_part.h"

static const Path *without_function(Pool *pool, const Path *path) {
    if (!path || path->kind == PATH_FUNCTION)
        return NULL;
    Path copy = *path;
    copy.whole = without_function(pool, path->whole);
    return path_new(pool, copy);
}

const Path *path_as_named(Pool *pool, const Path *path) {
    Path named = *without_function(pool, path);
    named.is_pointer = false;
    return path_new(pool, named);
}

const Path *pointer_part(Pool *pool, const Value *pointer) {
    const Pointee *pointee = pointer->pointee;
    const Path *path = path_as_named(pool, pointee->path);
    if (path->kind == PATH_BLOCK && pointee->offset == 0)
        return path;
    if (pointee->is_past_end || pointee->offset < 0 || pointee->counts_bytes)
        return NULL;
    if (!pointee->is_array)
        return pointee->distance ? NULL : path;
    /* In a block of no known type, the distance is in bytes. */
    const Type *target = pointer->type ? pointer->type->target : NULL;
    bool is_in_bytes = path->kind == PATH_BLOCK && pointee->distance == pointee->offset;
    return is_in_bytes && (!target || target->size != 1)
               ? NULL
               : path_element(pool, path, (uint64_t)pointee->distance);
}
