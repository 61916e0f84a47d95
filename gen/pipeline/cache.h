/* The cache of products, under $XDG_CACHE_HOME/stackstep.
 *
 * An entry's name is a digest of all that is known before compiling. The entry lists the files that
 * turned out to be read, with a digest of their content, and starts with a digest of itself. So it
 * needs no lock: one that is torn, damaged or out of date is simply not found. */
#pragma once

#include "options/options.h"
#include "pipeline/product.h"

typedef struct {
    char *path;
    gint64 taken; /* when the key was made, in nanoseconds */
} CacheKey;

/* `compared` is the second build of --compare, or NULL. */
CacheKey *cache_key_new(const Options *options, const Options *compared);
void cache_key_free(CacheKey *key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheKey, cache_key_free)

Product *cache_find(const CacheKey *key);

/* Failing to store is no error. The entries used longest ago make room. */
void cache_store(const CacheKey *key, const Product *product);
