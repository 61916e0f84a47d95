/* The types of arrays whose length only a run tells: heap blocks, and variable-length arrays. Each
 * is made when it is first met. The analysis keeps those of its pass, and a replay the rest. */
#pragma once

#include "target/abi/type.h"

typedef struct ArrayTypes ArrayTypes;

/* It gives the types of `earlier`, which may be NULL, and never adds to them. */
ArrayTypes *array_types_new(const ArrayTypes *earlier);
ArrayTypes *array_types_ref(ArrayTypes *types);
void array_types_unref(ArrayTypes *types);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArrayTypes, array_types_unref)

/* It has its element's name. */
Type array_type_of(const Type *element, uint64_t length);

/* The same, kept. */
const Type *array_types_get(ArrayTypes *types, const Type *element, uint64_t length);
