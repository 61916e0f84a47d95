/* A path leads from a variable into its members and elements, as `s.items[2].name`. */
#pragma once

#include "image/image.h"

#define X87_BYTES 10U /* of a long double that are not padding */

typedef struct {
    const Type *type;
    uint64_t address;
    GString *name; /* may be NULL. One that ends in "->" is a struct known by its pointer */
} Path;

/* Goes one level in, to the part that holds the whole range. False if none does. */
bool path_step(Path *path, Range range);

/* Goes in as far as it can. */
void path_narrow(Path *path, Range range);

void path_append_member(GString *name, const char *member);
void path_append_index(GString *name, uint64_t index);

/* The name as text, without a dangling "->". */
char *path_text(const GString *name);

/* Whether an array, or a struct that holds one, begins at this offset. */
bool path_starts_array(const Type *type, uint64_t offset);

/* Whether this byte of a value belongs to no member. */
bool path_is_hole(const Type *type, uint64_t offset);

/* The bytes of a struct that a member touches, from the struct's start. */
Range member_bytes(const Member *member);
