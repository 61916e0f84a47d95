#include "analysis/array_types.h"

ArrayTypes *array_types_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void array_types_free(ArrayTypes *types) {
    g_hash_table_unref(types);
}

const Type *array_types_get(ArrayTypes *types, const Type *element, uint64_t length) {
    g_autofree char *key =
        g_strdup_printf("%p[%" G_GUINT64_FORMAT "]", (const void *)element, length);
    Type *type = g_hash_table_lookup(types, key);
    if (type)
        return type;
    type = g_new(Type, 1);
    *type = (Type){.kind = TYPE_ARRAY,
                   .name = element->name,
                   .size = element->size * length,
                   .alignment = element->alignment,
                   .target = element,
                   .length = length};
    g_hash_table_insert(types, g_steal_pointer(&key), type);
    return type;
}
