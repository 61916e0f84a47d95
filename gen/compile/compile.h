/* From the user's files (C, assembly, a listing or an ELF) to a program that can be loaded. */
#pragma once

#include "options/options.h"
#include "target/target.h"

typedef enum { LANGUAGE_C, LANGUAGE_ASSEMBLY, LANGUAGE_LISTING } Language;

typedef struct {
    char *name; /* as a page shows it: it never depends on the folder that the run started in */
    char *text; /* valid UTF-8 with LF line ends */
    Language language;
    bool is_header;
    bool had_byte_order_mark;
    char *debug_name; /* as the line table names it, after source_debug_name */
    unsigned line_count;
} Source;

/* One instruction of a listing. */
typedef struct {
    uint64_t address;
    unsigned size; /* its true length, whatever address the listing gives the next one */
    uint8_t bytes[15];
    bool is_in_halfwords; /* as objdump prints the bytes of Thumb code */
    unsigned line;
    char *text;
    char *label;   /* may be NULL, as may the rest */
    char *comment; /* the author's */
    uint64_t target;
    char *target_name; /* what the listing calls `target`, which the instruction mentions */
    bool is_unlinked;  /* it names something whose address the listing does not give */
} ListedInstruction;

typedef struct {
    const Target *target;
    GBytes *elf;        /* empty for a listing */
    char *name;         /* the first input's base name; without its extension it is argv[0] */
    GPtrArray *sources; /* Source: the inputs, then their local headers; or those an ELF names */
    char *compiler;     /* "gcc 12.2.0"; NULL if nothing was compiled */
    char *producer;     /* the same from the debug information, so for an ELF too; may be NULL */
    char *flags;        /* those a reader needs to build the same code: "-O0 -g -fno-pie ..." */
    char *library_dir; /* real path of the only folder that the guest's loader reads; may be NULL */
    GPtrArray *dependencies; /* absolute paths of the user's files that were read, headers too */
    char *diagnostics;       /* the compiler's warnings, or NULL */
    char *telling_warnings;  /* the lines of those that the witness reads, or NULL */
    char *entry_function;    /* for --entry: the run starts at the first call of this function */
    bool is_listing;
    GArray *listing; /* ListedInstruction, by address; NULL unless it is a listing */
} Program;

/* The sections that hold the example in an ELF that we linked start with this name. */
#define EXAMPLE_SECTION ".example"

/* Where picolibc is linked in after them, it starts at this symbol. */
#define LIBRARY_START_SYMBOL "__stackstep_library"

/* Part of the names of the helpers through which some code reads the program counter. */
#define PC_THUNK ".get_pc_thunk."

/* An ELF built for --entry has the call in this section, and a symbol named this followed by
 * the function's name. */
#define ENTRY_CALLER_SECTION ".entry_caller"
#define ENTRY_SYMBOL_PREFIX "__stackstep_entry."

/* One built for a classroom simulator has a symbol named this followed by the simulator's name. */
#define DIALECT_SYMBOL_PREFIX "__stackstep_dialect."

/* False for a name that is not that of C, assembly or a listing. */
bool language_of_file(const char *name, Language *language);

/* A compile error carries the compiler's own message. */
Program *compile_program(const BuildOptions *options, const PathOptions *paths, GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* The same sources with the compiler's checks (witness.h), for a program of unoptimized C. NULL if
 * they cannot be built so, or if their pin is older than this build. */
Program *compile_witness(const BuildOptions *options, const PathOptions *paths);
bool program_has_witness(const Program *program);

/* The compiled form of an example as text, the same from any folder. Given back as `pinned`,
 * it yields the same Program with no compiler. */
char *compile_pin(const BuildOptions *options, const PathOptions *paths, GError **error);

/* Text that changes whenever the tools or the C library that these options select do. It starts no
 * process, so it is cheap enough for every cache key. */
char *compile_fingerprint(const BuildOptions *options, const PathOptions *paths);

/* For a process that is about to die of a signal: kills every running compiler and removes every
 * temporary folder. Any thread that compiles afterwards blocks. Not for a signal handler. */
void compile_abandon(void);

/* One spelling for all the ways in which debug information can write a file's path. */
char *source_debug_name(const char *path);
