#include "base/pool.h"

#include <stddef.h>

enum { FIRST_BLOCK = 1024, LARGEST_BLOCK = 64 * 1024 };

Pool pool_new(void) {
    return (Pool){g_ptr_array_new_with_free_func(g_free), .scratch = g_string_new(NULL)};
}

void pool_clear(Pool *pool) {
    g_ptr_array_unref(pool->blocks);
    g_string_free(pool->scratch, TRUE);
}

void pool_empty(Pool *pool) {
    if (pool->blocks->len > 1)
        g_ptr_array_remove_range(pool->blocks, 0, pool->blocks->len - 1);
    pool->used = 0;
}

/* `alignment` is a power of two. */
static void *take_room(Pool *pool, size_t size, size_t alignment) {
    size_t start = (pool->used + alignment - 1) & -alignment;
    if (start + size >= pool->size) {
        pool->size = MAX(CLAMP(2 * pool->size, FIRST_BLOCK, LARGEST_BLOCK), size);
        g_ptr_array_add(pool->blocks, g_malloc(pool->size));
        start = 0;
    }
    pool->used = start + size;
    return (char *)pool->blocks->pdata[pool->blocks->len - 1] + start;
}

void *pool_alloc(Pool *pool, size_t size) {
    return memset(take_room(pool, size, _Alignof(max_align_t)), 0, size);
}

static const char *keep_text(Pool *pool, const char *text, size_t length) {
    return memcpy(take_room(pool, length + 1, 1), text, length + 1);
}

const char *pool_copy(Pool *pool, const char *text) {
    return text ? keep_text(pool, text, strlen(text)) : NULL;
}

const char *pool_finish(Pool *pool) {
    return keep_text(pool, pool->scratch->str, pool->scratch->len);
}

const char *pool_take(Pool *pool, char *text) {
    const char *copy = pool_copy(pool, text);
    g_free(text);
    return copy;
}

const char *pool_join(Pool *pool, const char *first, const char *second, const char *third) {
    char *text = take_room(pool, strlen(first) + strlen(second) + strlen(third) + 1, 1);
    stpcpy(stpcpy(stpcpy(text, first), second), third);
    return text;
}
