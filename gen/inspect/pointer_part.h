/* Paths as the source level spells them, and the very cell or member that a pointer points to. */
#pragma once

#include "inspect/value.h"

/* Without the function before a variable; and a block is `heap#1` even if it holds one struct. */
const Path *path_as_named(Pool *pool, const Path *path);

/* For a pointer to one of the example's objects: `x`, `a[2]`, `s.name[0]`, or `heap#1` for a
 * block's start. NULL if it points outside its object, or to the start of no part. */
const Path *pointer_part(Pool *pool, const Value *pointer);
