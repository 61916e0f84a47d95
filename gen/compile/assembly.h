/* Assembly source as lines of label, code and comment. It is read to adapt it for the assembler,
 * and again to put the author's words in the listing. */
#pragma once

#include "compile/compile.h"

typedef enum {
    DIALECT_GNU,
    DIALECT_BARE_INTEL, /* Intel syntax with no directive to say so, as tutorials print it */
    DIALECT_NASM,
} Dialect;

typedef struct {
    char *text;          /* without a comment that only we understand as one */
    char *written_label; /* as in the text: `add(int, int)` */
    char *label;         /* as a symbol: `add`. Both are NULL if there is none */
    char *code;
    char *comment; /* NULL if there is none */
    bool is_data;  /* its code, or else the next line with any, defines data */
} AssemblyLine;

typedef struct {
    Dialect dialect;
    GArray *lines; /* AssemblyLine */
    bool has_sections;
    bool may_be_compiled; /* a compiler signed it, or it is laid out as Compiler Explorer does */
} Assembly;

Assembly *assembly_read(const Source *source, const Target *target);
void assembly_free(Assembly *assembly);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assembly, assembly_free)

bool assembly_defines(const Assembly *assembly, const char *label);

/* GNU as would silently read NASM's `dword [rbp-4]` as `[rbp-4+4]`. This adds the `PTR`. */
char *assembly_spell_sizes(const char *text);
