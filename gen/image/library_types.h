/* The C library's functions as types. */
#pragma once

#include "image/image.h"

/* A library function's TYPE_FUNCTION, or NULL if we do not know it. */
const Type *library_function_type(const Image *image, const char *name);

/* The Types of the arguments that this format makes that function take. */
GPtrArray *library_format_types(const Image *image, const char *name, const char *format);
