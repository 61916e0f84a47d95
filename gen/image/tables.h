/* What an image keeps beside its public fields, shared by the files of this folder. */
#pragma once

#include "base/arrays.h"
#include "compile/object.h"
#include "image/image.h"

typedef struct {
    Range range; /* first, so that ranges_find serves these and the others below */
    const char *name;
    const uint8_t *data; /* NULL if it is all zeros */
    bool writable, executable;
} ElfSection;

typedef struct {
    Range range; /* empty if the symbol has no size */
    const char *name;
    const char *c_name; /* as C spells it */
    const char *file;   /* that a local symbol came from; "" for the others */
    const ElfSection *section;
    unsigned char type, binding;
} Symbol;

typedef struct {
    Range range;
    const char *name;
} Name;

typedef struct {
    Range range;
    Function *function;
} FunctionRange;

typedef struct {
    Range range;
    SourceLine line;
} LineRow;

typedef struct {
    const char *comment, *label, *slot_name;
    const char *written; /* what a page shows in place of the disassembly, or NULL */
} Annotation;

typedef struct ImageTables {
    ElfObject *object; /* NULL for a listing */
    Decoder *decoder;  /* only while loading */
    GStringChunk *strings;
    GPtrArray *blocks; /* freed with the image, as are... */
    GPtrArray *arrays; /* ...these GArrays */

    /* Each is sorted by address. */
    GArray *sections;      /* ElfSection */
    GArray *symbols;       /* Symbol */
    GArray *library_names; /* Name */
    GArray *code;          /* FunctionRange */
    GArray *lines;         /* LineRow */

    uint64_t got; /* the address that position-independent code keeps in a register, or 0 */
    GHashTable *data_labels;   /* each label on data in assembly, to its items' Type or NULL */
    Annotation *annotations;   /* by Instruction.index; NULL if there are none */
    GHashTable *frame_bases;   /* Function to LocationList */
    GHashTable *declarations;  /* name to Type, for functions that C only declares */
    GHashTable *library_types; /* name to Type, for the functions of libc/ */
    GPtrArray *types;          /* all of them */
    GHashTable *pointer_types; /* by their target */
    Target soft_float_target;  /* the program's with its other convention, if that is in use */
    const Type *scalars[TYPE_KIND_COUNT][sizeof(Bits) + 1][2]; /* by size, and whether signed */
} ImageTables;

/* image.c */
void *image_allocate(Image *image, size_t size);
GArray *image_array(Image *image, unsigned element_size);
const char *image_string(Image *image, const char *text); /* printable; NULL stays NULL */

/* lookup.c */
const uint8_t *image_bytes_at(const Image *image, uint64_t address, size_t *size);
uint64_t image_word_at(const Image *image, uint64_t address); /* once relocated; 0 if unknown */

/* pseudo.c */
/* Arch.mode_bit or 0, for the code at an address. False if what is there is marked as data. */
bool image_code_mode(const Image *image, uint64_t address, unsigned *mode);
void image_settle_page(const Image *image, Instruction *instruction); /* its `is_page` */
bool image_decode_at(Image *image, uint64_t address, Instruction *instruction);

/* `$x` and `$d` name nothing: they mark where code and data start. */
static inline bool symbol_is_marker(const Symbol *symbol) {
    return *symbol->name == '$';
}

/* The steps of loading, in order. */
bool image_read_elf(Image *image, const BuildOptions *options, GError **error);
void image_make_scalar_types(Image *image);
void image_read_library_names(Image *image);
void image_read_debug_functions(Image *image);
bool image_find_functions(Image *image, GError **error);
void image_find_conventions(Image *image);
void image_find_globals(Image *image);
void image_read_lines(Image *image);
void image_read_data_labels(Image *image);
void image_annotate(Image *image);
bool image_read_listing(Image *image, const BuildOptions *options, GError **error);
void image_make_pointer_types(Image *image);
void image_read_prototypes(Image *image);

/* functions.c */
Function *image_add_function(Image *image, const char *name, uint64_t entry);
void image_add_code(Image *image, Function *function, Range range);
void image_add_instruction(Image *image, Function *function, const Instruction *instruction);
void image_number_functions(Image *image);
void image_decode_functions(Image *image);
void function_free(Function *function);

#define PC_THUNK_SIZE 4

/* boundary.c: where the example ends and the C runtime begins. */
bool symbol_is_runtime(const char *name);
/* From a symbol to its end or, if it has no size, to the next symbol. */
Range symbol_extent(const Image *image, const Symbol *symbol);
GArray *image_example_ranges(Image *image); /* Range */
void image_find_own_code(Image *image);
bool image_is_static(const Image *image); /* it holds its own C library */

/* stripped.c */
void image_add_unnamed_functions(Image *image);

/* constants.c: follows the addresses that straight-line code builds in registers. */
typedef struct {
    RegisterSet known;
    uint64_t value[REGISTER_LIMIT];
    uint64_t loaded_from[REGISTER_LIMIT]; /* or 0 */
} Constants;
void constants_step(Constants *constants, const Image *image, const Instruction *instruction);
uint64_t constants_value(const Constants *constants, const Image *image, const Operand *operand);
uint64_t constants_origin(const Constants *constants, const Image *image, const Operand *operand);

/* The address that a call or a jump names, or false if it goes through a register or memory. */
bool instruction_target(const Instruction *instruction, uint64_t *target);

/* library.c: "printf" for "printf@plt". */
const char *image_spell_library_name(Image *image, const char *name);

/* annotations.c */
void image_set_annotation(Image *image, const Instruction *instruction, const char *label,
                          const char *comment);
