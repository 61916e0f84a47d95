/* One library call, as far as its name and arguments tell. */
#pragma once

#include "analysis/shadow/shadow.h"
#include "libc/functions.h"

#define MOST_ARGUMENTS 32

typedef struct {
    const Type *type;
    uint64_t value;
    ShadowValue meta;
    bool is_string; /* the function reads it up to its NUL */
} LibraryArgument;

typedef struct {
    const char *name; /* may be NULL */
    const LibraryFunction *function;
    bool is_typed;
    Passed result; /* if it is typed */
    uint64_t cfa;
    const LibraryArgument *destination; /* the one that it writes through, or NULL */
    const LibraryArgument *source;      /* whose bytes it copies there unchanged, or NULL */
    bool scans;                         /* it writes through each argument after its format */
    bool prints_addresses;
    unsigned count;
    LibraryArgument arguments[MOST_ARGUMENTS];
} LibraryCall;

/* For the rest of a call whose arguments are gone. */
void library_call_resume(const Shadow *shadow, const char *name, uint64_t cfa, LibraryCall *call);

/* Reads the arguments, and reports those that are uninitialized or dangling. */
void library_call_begin(Shadow *shadow, const char *name, uint64_t cfa, LibraryCall *call);
