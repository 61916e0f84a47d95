/* Spelling: the source text at an instruction's line and column. Machine code has no types and may
 * have no call, so this is the only evidence of what a format is given, and of a copy that the
 * compiler expanded in place. Whatever a macro may have changed is unknown. */
#pragma once

#include "image/clauses.h"
#include "image/image.h"

typedef struct Spellings Spellings;

Spellings *spellings_new(const Image *image);
void spellings_free(Spellings *spellings);

/* The clause in which the line table places an instruction, or NULL. */
const Clause *spelling_clause(Spellings *spellings, const Instruction *instruction);

/* Whether a `return` may run that no clause shows: a macro has one, or there are no columns. */
bool spelling_may_hide_return(Spellings *spellings, const Instruction *instruction);

/* Whether the line of its declaration gives a variable no initializer. */
bool spelling_leaves_unset(Spellings *spellings, const Function *function,
                           const Variable *variable);

/* The function that a clause calls, if the compiler may have called `library` in its place, as it
 * turns a simple `printf` into a `puts`. Otherwise NULL. */
const char *spelling_replaced_by(const Clause *clause, const char *library);

/* Where an instruction's place in the source begins, if a call of `name` is written there. */
const char *spelling_of_call(Spellings *spellings, const Instruction *instruction,
                             const char *name);

typedef struct {
    const char *text; /* within the source */
    unsigned length;
    bool is_pointer;  /* and `type` is what it points to */
    const Type *type; /* NULL unless it is a literal, a call, a variable, a part of one, or a sum */
} WrittenArgument;

/* The WrittenArguments of the call of `name` that this instruction makes; NULL if unknown. */
GArray *spelling_of_arguments(Spellings *spellings, const Instruction *instruction,
                              const char *name);

/* A part is an array that is a member or a row, written by itself: `s.name` or `m[i]`. It is not
 * the first row, by which programs walk a whole matrix, nor a last member, which they stretch.
 *
 * This gives the Type, or NULL, of each argument of a call; and NULL if none is a part. */
const GPtrArray *spelling_parts_passed(Spellings *spellings, const Instruction *instruction,
                                       const char *name);

/* The type of the part that this instruction assigns to a pointer, or NULL. */
const Type *spelling_part_assigned(Spellings *spellings, const Instruction *instruction);

/* Whether the instruction's statement names a variable, and has no other way to an address that
 * equals that variable's, such as the end of the array before it. */
bool spelling_means_start(Spellings *spellings, const Instruction *instruction, const char *name);
