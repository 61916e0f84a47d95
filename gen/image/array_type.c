#include "image/tables.h"
#include "image/type_maker.h"

const Type *type_array_of(const Image *image, const Type *element, uint64_t length) {
    g_autofree char *key =
        g_strdup_printf("%p[%" G_GUINT64_FORMAT "]", (const void *)element, length);
    IMAGE_LOCK(image);
    Type *type = g_hash_table_lookup(image->tables->types, key);
    if (!type) {
        type = type_new(image, TYPE_ARRAY, element->name, element->size * length);
        type->alignment = element->alignment;
        type->target = element;
        type->length = length;
        g_hash_table_insert(image->tables->types, g_steal_pointer(&key), type);
    }
    return type;
}
