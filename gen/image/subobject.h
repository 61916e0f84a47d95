/* Subobjects: which member or element of a typed object holds some of its bytes. */
#pragma once

#include "base/range.h"
#include "target/abi/type.h"

#define X87_BYTES 10U /* of a long double that are not padding */

typedef struct {
    const Type *type;
    uint64_t address;
    const Member *member; /* what it is of the part around it; NULL for an element */
    uint64_t index;       /* an element's */
} Subobject;

/* The bytes of a struct that a member touches, from the struct's start. */
Range member_bytes(const Member *member);

/* The next member that holds all these bytes of a struct or union, and is no bit-field. `after` is
 * NULL for the first. Only in a union can there be a second. */
const Member *type_member_holding(const Type *type, Range bytes, const Member *after);

/* Goes one level in, to the part that holds the whole range. False if none does. */
bool subobject_step(Subobject *part, Range range);

/* The smallest part that holds the range, of an object that lies at `address`. */
Subobject subobject_holding(const Type *type, uint64_t address, Range range);

/* Whether an array, or a struct that holds one, begins at this offset. */
bool type_starts_array(const Type *type, uint64_t offset);

/* Whether this byte of a value belongs to no member. */
bool type_has_hole_at(const Type *type, uint64_t offset);
