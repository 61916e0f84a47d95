/* Debug information, shared by the files that read it. */
#pragma once

#include <dwarf.h>

#include "image/location.h"
#include "image/tables.h"

typedef struct {
    Range range;
    Dwarf_Op *operations;
    size_t count;
} Expression;

/* Where something is, for each stretch of code; or else its constant value. */
typedef struct LocationList {
    Dwarf_Attribute attribute;
    Dwarf_Off die, origin; /* what an implicit pointer may name it by */
    GArray *expressions;   /* Expression; NULL for a constant */
    bool is_fixed;
    Bits constant;
} LocationList;

/* How to compute the length of a variable-length array. */
typedef struct Bound {
    const LocationList *list;
    unsigned
        variable_size;  /* of the variable that `list` locates; 0 if it gives the value itself */
    bool is_last_index; /* rather than the count */
} Bound;

/* dwarf.c */
bool unit_is_example(Dwarf_Die *unit);
GArray *die_ranges(Image *image, Dwarf_Die *die); /* Range: those within the code */
const char *die_name(Image *image, Dwarf_Die *die);
uint64_t die_number(Dwarf_Die *die, unsigned name, uint64_t otherwise);
bool die_flag(Dwarf_Die *die, unsigned name);
bool die_follow(Dwarf_Die *die, unsigned name, Dwarf_Die *target);
GArray *die_children(Dwarf_Die *die); /* Dwarf_Die */
/* From the attribute of this name, or else from a constant value. NULL if there is neither. */
LocationList *die_locations(Image *image, Dwarf_Die *die, unsigned name);

/* dwarf_types.c. A type that cannot be read is void. */
typedef struct TypeReader TypeReader;

/* The one that a function or its type declares, or else the usual one. NULL if we do not know it.
 */
const Convention *die_convention(const Image *image, Dwarf_Die *die);

TypeReader *type_reader_new(Image *image);
const Type *type_reader_type_of(TypeReader *reader, Dwarf_Die *die); /* its DW_AT_type */
const Type *type_reader_function(TypeReader *reader, Dwarf_Die *die);
/* Structs get their members only here, since they may refer to each other. */
void type_reader_finish(TypeReader *reader);

/* expression.c: evaluates one piece's worth of operations. */
typedef struct {
    const Image *image;
    const Function *function;
    const FrameState *frame;
    const LocationList *list;
    unsigned depth; /* of expressions within expressions */
} Evaluation;

/* The expression of a list that holds at the frame's pc, or NULL. */
const Expression *evaluation_select(const Evaluation *evaluation);
void evaluation_run(const Evaluation *evaluation, Dwarf_Op *operations, size_t count, Piece *piece);
