/* From the user's files (C, assembly, a listing or an ELF) to a program that can be loaded. */
#pragma once

#include "arch/arch.h"
#include "base/options.h"

typedef enum { LANGUAGE_C, LANGUAGE_ASSEMBLY, LANGUAGE_LISTING } Language;

typedef struct {
    char *name; /* as a page shows it: it never depends on the folder that the run started in */
    char *text; /* valid UTF-8 with LF line ends */
    Language language;
    bool is_header;
} Source;

typedef struct {
    const Arch *arch;
    GBytes *elf;
    char *name;         /* the first input's base name; without its extension it is argv[0] */
    GPtrArray *sources; /* Source: the inputs, then their local headers. Empty for an ELF */
    char *compiler;     /* "gcc 12.2.0"; NULL if nothing was compiled */
    char *flags;        /* those a reader needs to build the same code: "-O0 -g -fno-pie ..." */
    GStrv library_dirs; /* where this target's loader and libraries are; the guest reads no more */
    GPtrArray *dependencies; /* paths of the user's files that were read, headers included */
    char *diagnostics;       /* the compiler's warnings, or NULL */
    char *entry_function;    /* for --entry: the run starts at the first call of this function */
    bool is_listing;
} Program;

/* A compile error carries the compiler's own message. */
Program *compile_program(const Options *options, GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)
