#include "base/pool.h"

#define BLOCK_SIZE 1024 /* the largest that malloc hands back from its per-thread cache */

Pool pool_new(void) {
    return (Pool){g_string_chunk_new(BLOCK_SIZE), g_ptr_array_new_with_free_func(g_free),
                  g_string_new(NULL)};
}

void pool_clear(Pool *pool) {
    g_string_chunk_free(pool->strings);
    g_ptr_array_unref(pool->objects);
    g_string_free(pool->scratch, TRUE);
}

void pool_empty(Pool *pool) {
    g_string_chunk_clear(pool->strings);
    g_ptr_array_set_size(pool->objects, 0);
}

void *pool_alloc(Pool *pool, size_t size) {
    void *object = g_malloc0(size);
    g_ptr_array_add(pool->objects, object);
    return object;
}

const char *pool_copy(Pool *pool, const char *text) {
    return text ? g_string_chunk_insert_len(pool->strings, text, -1) : NULL;
}

const char *pool_take(Pool *pool, char *text) {
    const char *copy = pool_copy(pool, text);
    g_free(text);
    return copy;
}

const char *pool_join(Pool *pool, const char *first, const char *second, const char *third) {
    GString *text = pool_start(pool);
    g_string_append(text, first);
    g_string_append(text, second);
    g_string_append(text, third);
    return pool_finish(pool);
}
