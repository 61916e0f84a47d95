/* A product's origin: what it was made from, exactly (its dependencies) and in brief (its digests).
 */
#pragma once

#include "pipeline/product.h"
#include "pipeline/shown_run.h"

/* The digests in Product.origin, in order. Published pages hold them, so the order is fixed. */
typedef enum { ORIGIN_EXAMPLE, ORIGIN_OPTIONS, ORIGIN_COMPILER, ORIGIN_COUNT } OriginPart;

/* `other` is the run of --compare, or NULL. */
void origin_record(Product *product, const ShownRun *own, const ShownRun *other);
