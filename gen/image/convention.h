/* The calling convention applied to C types: where each argument and the result travel. */
#pragma once

#include "image/image.h"

typedef struct {
    Register reg;          /* NO_REGISTER if it is on the stack */
    uint64_t stack_offset; /* from the stack pointer just before the call, which is the CFA */
    uint64_t offset, size; /* which bytes of the value */
} PassedPart;

typedef struct {
    const Type *type;
    const char *name;    /* the parameter's, or NULL */
    bool by_reference;   /* the one part holds the value's address: a copy, or the hidden pointer */
    unsigned part_count; /* 0 for void and for an empty struct */
    PassedPart parts[4];
} Passed;

typedef struct {
    Passed result;
    GArray *arguments;   /* Passed */
    uint64_t stack_size; /* bytes of arguments on the stack */
} CallLayout;

/* `extra` holds the Types of the arguments after a variadic function's named ones, or is NULL. */
CallLayout *convention_lay_out(const Image *image, const Type *function, const GPtrArray *extra);
void call_layout_free(CallLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallLayout, call_layout_free)

/* A library function's TYPE_FUNCTION, or NULL if we do not know it. */
const Type *convention_library_type(const Image *image, const char *name);

/* The Types of the arguments that this format makes that function take. */
GPtrArray *convention_format_arguments(const Image *image, const char *name, const char *format);
