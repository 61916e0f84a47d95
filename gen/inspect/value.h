/* A value: some bytes of the run, read as a type. All that depends on the run is looked up when it
 * is read (see inspector.h), so it can be compared, hidden and worded (see format.h) at any later
 * time. It is passed by value, and what it refers to lives in the pool that it was read with. */
#pragma once

#include "inspect/path.h"

typedef enum {
    POINTEE_NULL,
    POINTEE_OBJECT,  /* a variable or a heap block, or a place in or near one */
    POINTEE_LITERAL, /* constant text, or one of the program's arguments */
    POINTEE_SYMBOL,  /* a function, or a library's object such as `stdout` */
    POINTEE_ADDRESS, /* a bare number; with a `text`, it lies `offset` bytes into that function */

    /* These addresses depend on the C library, so a page says only what is there. */
    POINTEE_LIBRARY,
    POINTEE_LIBRARY_CODE, /* where the program counter is */
    POINTEE_HEAP,         /* in no block of the example's */
    POINTEE_STREAM,
    POINTEE_ENVIRONMENT,
    POINTEE_LIBRARY_CALLER, /* a return address, as are the next two */
    POINTEE_UNSEEN_CALLER,  /* of --entry's function or a listing's */
    POINTEE_OVERWRITTEN,
    POINTEE_THREAD, /* a `pthread_t`; its `distance` is the thread's number */
} PointeeKind;

/* What a pointer points to. */
typedef struct {
    PointeeKind kind;
    const char *text; /* a literal's bytes, or a symbol's name */
    ObjectId object;  /* all zeros for what is no object of the example's, as `argv[1]` */
    int64_t offset;   /* in bytes, from the object's start */

    /* In C it is `&path + distance`, or for an array `path + distance`. */
    const Path *path;
    int64_t distance;
    bool is_array;
    bool counts_bytes; /* the distance is no whole number of elements */

    bool is_past_end; /* just past the object's last byte */
    bool is_dangling; /* its call has ended, or its block is freed */
} Pointee;

typedef enum {
    VALUE_UNKNOWN, /* never set, or some of its bits are undefined */
    VALUE_INTEGER,
    VALUE_CHARACTER,
    VALUE_BOOLEAN,
    VALUE_ENUMERATOR,
    VALUE_FLOAT,
    VALUE_COMPLEX, /* its parts are two floats */
    VALUE_POINTER,
    VALUE_STRING,
    VALUE_LIST,   /* its parts are an array's first elements, or a struct's or union's members */
    VALUE_UNREAD, /* a part that lies too far into its list */
    VALUE_SYNC,   /* a lock or its like, by its state */
    VALUE_VARIES, /* a number that depends on the C library */
    VALUE_STACK,  /* a buffer whose bytes are drawn as a stack of their own */
    VALUE_FORMER_STACK,
} ValueKind;

typedef enum {
    HIDING_NONE,
    HIDING_ASKED,    /* a worksheet's blank to fill in */
    HIDING_ANSWERED, /* it was asked for earlier, and has not changed */
} Hiding;

/* {0} is unknown. */
typedef struct Value {
    Bits bits;        /* its first bytes */
    Bits defined;     /* which of those bits were given a value */
    const Type *type; /* NULL if the run does not tell */
    const char *name; /* a member's, if it is a part of a list */
    union {
        const Pointee *pointee; /* a pointer's */
        const char *text;       /* a string's bytes, or an enumerator's name */
        const struct SyncState *sync;
        const struct Value *parts; /* a list's or a complex number's */
    };
    ValueKind kind;
    Hiding hiding;
    unsigned part_count;
    uint8_t size;           /* how many bytes were read */
    uint8_t blank_width;    /* in columns, if it is asked for */
    bool is_signed, is_hex; /* how an integer is to be read */
    bool is_open;           /* a string that runs into undefined bytes */
} Value;

static inline bool type_is_string(const Type *type) {
    return type->kind == TYPE_ARRAY && type->target->kind == TYPE_CHAR && type->target->size == 1;
}

/* `signed char`, `unsigned char` and `uint8_t` are small numbers. */
static inline bool type_is_plain_char(const Type *type) {
    return type->kind == TYPE_CHAR && !g_str_has_suffix(type->name, "signed char");
}

/* That of the flexible array which a struct ends in, if `left` bytes follow the struct for it;
 * else NULL. `type` may be NULL. */
const Type *type_of_tail(Pool *pool, const Type *type, uint64_t left);

/* An address or a pattern of bits, to be shown in hexadecimal. */
Value value_hex(uint64_t number);

/* A pointer of a kind that needs no more than its kind. */
Value value_pointer(Pool *pool, uint64_t address, PointeeKind kind);

/* An address in hexadecimal, with the example's function that lies there, if one does. */
Value value_code_address(Pool *pool, const Image *image, uint64_t address);

/* A long integer of no known type is more likely a pattern than a count, so this makes it
 * hexadecimal. Any other value comes back as it is. */
Value value_readable(Value value);

/* Beside a name, a pointer that is shown as `word` would read as the array itself, so this makes it
 * `&word[0]`. Any other value comes back as it is. */
Value value_with_first_element(Pool *pool, Value value);

static inline bool value_is_known(const Value *value) {
    return value->kind != VALUE_UNKNOWN || value->hiding != HIDING_NONE;
}

/* NULL unless it is a pointer. */
static inline const Pointee *value_pointee(const Value *value) {
    return value->kind == VALUE_POINTER ? value->pointee : NULL;
}

/* An integer without its sign. */
Bits value_magnitude(const Value *value);

/* The bytes of one that value_is_string. */
const char *value_string(const Value *value);

/* These ask how it is shown: an integer in hexadecimal is never negative. */
bool value_is_withheld(const Value *value); /* `(libc)`, `(varies)` */
bool value_is_negative(const Value *value);
bool value_is_nan(const Value *value);
bool value_is_decimal(const Value *value);    /* digits, with at most a sign and a point */
bool value_is_address(const Value *value);    /* `0x404010`, be it an integer or a pointer */
bool value_is_string(const Value *value);     /* in quotes: an array's text, or a literal */
bool value_names_array(const Value *value);   /* a pointer that is shown as just `word` */
bool value_takes_address(const Value *value); /* a pointer that is shown as `&x` */

/* Whether a reader would see the same: the `int` 5 and the `long` 5, but not 97 and 'a'. These two
 * fit a GHashTable. */
gboolean values_equal(const void *first, const void *second);
guint value_hash(const void *data);
