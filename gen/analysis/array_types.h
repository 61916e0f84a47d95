/* The types of arrays whose length only a run tells: heap blocks, and variable-length arrays. Each
 * is made when it is first met, by the pass or by a replay, and outlives that replay. */
#pragma once

#include "target/abi/type.h"

typedef GHashTable ArrayTypes;

ArrayTypes *array_types_new(void);
void array_types_free(ArrayTypes *types);

/* It has its element's name. */
const Type *array_types_get(ArrayTypes *types, const Type *element, uint64_t length);
