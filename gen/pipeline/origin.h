/* A product's origin: what it was made from, exactly (its dependencies) and in brief (its digests).
 */
#pragma once

#include "pipeline/product.h"
#include "pipeline/shown_run.h"

/* The digests in Product.origin, in order. Published pages hold them, so the order is fixed. */
typedef enum {
    ORIGIN_EXAMPLE, /* its sources and its input files */
    ORIGIN_OPTIONS,
    ORIGIN_COMPILER,
    /* Only an example that has input files has these, and not in pages of version 0.1.0. */
    ORIGIN_SOURCES,
    ORIGIN_DATA, /* the input files, but for their line ends */
} OriginPart;

/* `other` is the run of --compare, or NULL. */
void origin_record(Product *product, const ShownRun *own, const ShownRun *other);

/* In these an origin may be NULL, or whatever a page holds. */
bool origin_has(const char *origin, OriginPart part);
bool origin_shares(const char *origin, const char *other, OriginPart part);

/* Whether its example was this source and nothing else. */
bool origin_is_of_file(const char *origin, const char *path);
