#include "analysis/array_types.h"

struct ArrayTypes {
    const ArrayTypes *earlier;
    GHashTable *own; /* a set of Types */
};

static guint hash_array(const void *data) {
    const Type *type = data;
    return g_direct_hash(type->target) + (guint)type->length;
}

static gboolean arrays_equal(const void *first, const void *second) {
    const Type *a = first, *b = second;
    return a->target == b->target && a->length == b->length;
}

ArrayTypes *array_types_new(const ArrayTypes *earlier) {
    ArrayTypes types = {earlier, g_hash_table_new_full(hash_array, arrays_equal, g_free, NULL)};
    return g_rc_box_dup(sizeof types, &types);
}

ArrayTypes *array_types_ref(ArrayTypes *types) {
    return g_rc_box_acquire(types);
}

static void clear(void *types) {
    g_hash_table_unref(((ArrayTypes *)types)->own);
}

void array_types_unref(ArrayTypes *types) {
    g_rc_box_release_full(types, clear);
}

Type array_type_of(const Type *element, uint64_t length) {
    return (Type){.kind = TYPE_ARRAY,
                  .name = element->name,
                  .size = element->size * length,
                  .alignment = element->alignment,
                  .target = element,
                  .length = length};
}

const Type *array_types_get(ArrayTypes *types, const Type *element, uint64_t length) {
    Type wanted = array_type_of(element, length);
    Type *type = NULL;
    for (const ArrayTypes *set = types; set && !type; set = set->earlier)
        type = g_hash_table_lookup(set->own, &wanted);
    if (!type)
        g_hash_table_add(types->own, type = g_memdup2(&wanted, sizeof wanted));
    return type;
}
