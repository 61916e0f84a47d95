/* The C library's functions as types. */
#pragma once

#include "image/image.h"

/* A library function's TYPE_FUNCTION, or NULL if we do not know it. */
const Type *library_function_type(const Image *image, const char *name);

#define NO_PRECISION (-1)
#define PRECISION_PASSED (-2) /* in the argument before */

/* What a format asks of one argument. */
typedef struct {
    const Type *type;
    char letter;       /* 'd'; '*' for a width or a precision, and 0 if the format skips it */
    char spelling[12]; /* "%5.2f", or just its end if it is long */
    int precision;
} Conversion;

/* A Conversion for each argument that this format makes that function take. */
GArray *library_format_conversions(const Image *image, const char *name, const char *format);

/* Their Types. */
GPtrArray *conversions_types(const GArray *conversions);
GPtrArray *library_format_types(const Image *image, const char *name, const char *format);
