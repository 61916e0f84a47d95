/* Making types while an image is loaded, each with its name as C writes it. */
#pragma once

#include "image/image.h"

/* With its name and size, and the alignment that a scalar of that size has. */
Type *type_new(Image *image, TypeKind kind, const char *name, uint64_t size);
Type *type_renamed(Image *image, const Type *scalar, const char *name);

/* `shown_length` is what stands between the brackets. */
Type *type_new_array(Image *image, const Type *element, uint64_t length, const char *shown_length);

/* There is one for each target. */
const Type *type_pointer_to(Image *image, const Type *target);

/* `parameters` holds Members, and is copied. */
Type *type_new_function(Image *image, const Type *result, const GArray *parameters,
                        bool is_variadic);

/* A function's type under another convention; NULL if that is NULL. */
const Type *type_with_convention(Image *image, const Type *function, const Convention *convention);

/* What an argument becomes where no prototype gives its type. */
const Type *type_promoted(const Image *image, const Type *type);
