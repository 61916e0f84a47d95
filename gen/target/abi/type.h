/* C types, with typedefs and qualifiers seen through. An image owns its types. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TYPE_VOID,
    TYPE_INTEGER,
    TYPE_CHAR,
    TYPE_BOOL,
    TYPE_ENUM,
    TYPE_FLOAT,
    TYPE_COMPLEX,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_FUNCTION,

    TYPE_KIND_COUNT,
} TypeKind;

/* What threads wait on. Such a type's bytes are the C library's business, so it has no members. */
typedef enum {
    SYNC_TYPE_NONE,
    SYNC_TYPE_LOCK,
    SYNC_TYPE_QUEUE, /* a condition variable or a barrier */
    SYNC_TYPE_SEMAPHORE,
    SYNC_TYPE_ATTRIBUTES,
} SyncType;

typedef struct Type Type;

typedef struct {
    const char *name; /* NULL for an anonymous struct or union */
    const Type *type;
    uint64_t offset;     /* of the byte that holds its first bit */
    unsigned bit_offset; /* 0 to 7, from that byte's lowest bit */
    unsigned bit_size;   /* 0 unless it is a bit-field */
    bool is_internal;    /* of a library's struct, and never named by the example */
} Member;

typedef struct {
    const char *name;
    int64_t value;
} Enumerator;

struct Type {
    TypeKind kind;
    const char *name; /* as C writes it: "unsigned int", "struct point", "char *", "int[4]" */
    uint64_t size;    /* 0 if it varies at run time or is incomplete */
    unsigned alignment;
    unsigned member_alignment; /* a struct's or union's, before an attribute of its own */
    bool is_signed;
    bool is_vector; /* an array that travels whole in a vector register */
    bool is_x87;    /* a float in the 80-bit format, whatever padding follows it */

    bool is_library; /* a struct or union that a system header defines */
    SyncType sync;

    const Type *target; /* what a pointer points to, an array's element, a function's result */
    uint64_t length;    /* an array's; int[2][3] is an array of 2 arrays of 3 */
    const struct Bound *bound; /* a variable-length array's; see location_array_length */

    const Member *members; /* in order of declaration. For a function: its parameters */
    unsigned member_count;
    bool is_variadic;
    const struct Convention *convention; /* a function's */

    const Enumerator *enumerators;
    unsigned enumerator_count;
};

static inline bool type_is_integral(const Type *type) {
    return type->kind == TYPE_INTEGER || type->kind == TYPE_CHAR || type->kind == TYPE_BOOL ||
           type->kind == TYPE_ENUM;
}

static inline unsigned type_natural_alignment(const Type *type) {
    return type->member_alignment ? type->member_alignment : type->alignment;
}

static inline bool type_is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}
