/* A path leads from a variable into its members and elements, as `s.items[2].name`. */
#pragma once

#include "image/subobject.h"

typedef struct {
    const Type *type;
    uint64_t address;
    GString *name; /* may be NULL. One that ends in "->" is a struct known by its pointer */
} TextPath;

/* Goes one level in, to the part that holds the whole range. False if none does. */
bool path_step(TextPath *path, Range range);

/* Goes in as far as it can. */
void path_narrow(TextPath *path, Range range);

void path_append_member(GString *name, const char *member);
void path_append_index(GString *name, uint64_t index);

/* The name as text, without a dangling "->". */
char *path_text(const GString *name);
