/* One library call, as far as its name and arguments tell. */
#pragma once

#include "analysis/shadow/shadow.h"

#define MOST_ARGUMENTS 32

typedef struct {
    const Type *type;
    uint64_t value;
    ShadowValue meta;
    bool is_string; /* the function reads it up to its NUL */
} LibraryArgument;

typedef struct {
    const char *name;     /* may be NULL */
    const Passed *result; /* NULL if the prototype is unknown */
    uint64_t cfa;
    int destination; /* the one argument that it writes through, or -1 */
    int source;      /* the argument whose bytes it copies there unchanged, or -1 */
    bool scans;      /* it writes through each argument after its format */
    bool prints_addresses;
    unsigned count;
    LibraryArgument arguments[MOST_ARGUMENTS];
} LibraryCall;

/* For the rest of a call whose arguments are gone. */
void library_call_resume(Shadow *shadow, const char *name, uint64_t cfa, LibraryCall *call);

/* Reads the arguments, and reports those that are uninitialized or dangling. */
void library_call_begin(Shadow *shadow, const char *name, uint64_t cfa, LibraryCall *call);

/* Whether the function is one of these, which are separated by spaces. */
bool library_call_is(const LibraryCall *call, const char *names);
