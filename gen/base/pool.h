/* A pool of strings and small objects that are freed together. */
#pragma once

#include <glib.h>
#include <string.h>

typedef struct {
    GPtrArray *blocks;
    size_t size, used; /* of the last block */
    GString *scratch;  /* where the next is put together */
} Pool;

Pool pool_new(void);
void pool_clear(Pool *pool);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pool, pool_clear)

/* Frees all that it holds, and leaves the pool fit for use. */
void pool_empty(Pool *pool);

/* Zeroed bytes, or a copy of one object. */
void *pool_alloc(Pool *pool, size_t size);
#define POOL_COPY(pool, object)                                                                    \
    memcpy(pool_alloc((pool), sizeof *(object)), (object), sizeof *(object))

/* Both give NULL for NULL. The second frees its argument. */
const char *pool_copy(Pool *pool, const char *text);
const char *pool_take(Pool *pool, char *text);

const char *pool_join(Pool *pool, const char *first, const char *second, const char *third);

/* For any other: append to what pool_start gives, with no other use of the pool, and finish. */
static inline GString *pool_start(Pool *pool) {
    return g_string_truncate(pool->scratch, 0);
}

const char *pool_finish(Pool *pool);
