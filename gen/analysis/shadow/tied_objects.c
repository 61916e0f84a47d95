#include "analysis/shadow/tied_objects.h"

struct TiedObjects {
    const TiedObjects *earlier;
    GPtrArray *list;
    GHashTable *numbers;
};

static unsigned hash_object(const void *key) {
    const TiedObject *object = key;
    return g_direct_hash(object->variable) ^ g_direct_hash(object->type) ^
           (unsigned)(object->offset + object->part_offset);
}

static gboolean objects_equal(const void *first, const void *second) {
    const TiedObject *a = first, *b = second;
    return a->variable == b->variable && a->type == b->type && a->offset == b->offset &&
           a->open_below == b->open_below && a->open_above == b->open_above && a->part == b->part &&
           a->part_offset == b->part_offset;
}

TiedObjects *tied_objects_new(const TiedObjects *earlier) {
    TiedObjects objects = {earlier, g_ptr_array_new_with_free_func(g_free),
                           g_hash_table_new(hash_object, objects_equal)};
    return g_memdup2(&objects, sizeof objects);
}

void tied_objects_free(TiedObjects *objects) {
    g_hash_table_unref(objects->numbers);
    g_ptr_array_unref(objects->list);
    g_free(objects);
}

static uint32_t first_number(const TiedObjects *objects) {
    return objects->earlier ? objects->earlier->list->len : 0;
}

uint32_t tied_objects_number(TiedObjects *objects, const TiedObject *object) {
    void *found = NULL;
    for (const TiedObjects *each = objects; each; each = each->earlier)
        if (g_hash_table_lookup_extended(each->numbers, object, NULL, &found))
            return GPOINTER_TO_UINT(found);
    uint32_t number = first_number(objects) + objects->list->len;
    TiedObject *kept = g_memdup2(object, sizeof *object);
    g_hash_table_insert(objects->numbers, kept, GUINT_TO_POINTER(number));
    g_ptr_array_add(objects->list, kept);
    return number;
}

const TiedObject *tied_objects_at(const TiedObjects *objects, uint32_t number) {
    uint32_t first = first_number(objects);
    return number < first ? objects->earlier->list->pdata[number]
                          : objects->list->pdata[number - first];
}
