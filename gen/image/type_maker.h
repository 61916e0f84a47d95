/* Making types, each with its name as C writes it. The image owns them. */
#pragma once

#include "image/image.h"

/* With its name and size, and the alignment that a scalar of that size has. */
Type *type_new(const Image *image, TypeKind kind, const char *name, uint64_t size);
Type *type_renamed(const Image *image, const Type *scalar, const char *name);

/* `shown_length` is what stands between the brackets. */
Type *type_new_array(const Image *image, const Type *element, uint64_t length,
                     const char *shown_length);

/* An array whose length is known only at run time. Each is made once. */
const Type *type_array_of(const Image *image, const Type *element, uint64_t length);

/* `parameters` holds Members, and is copied. */
Type *type_new_function(const Image *image, const Type *result, const GArray *parameters,
                        bool is_variadic);
