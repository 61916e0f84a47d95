/* A calling convention, and what it makes of a C function's type: where each argument and the
 * result travel. A target lists its conventions beside its registers, and each names its family. */
#pragma once

#include "target/abi/type.h"
#include "target/arch.h"

typedef struct {
    Register reg;          /* NO_REGISTER if it is on the stack */
    uint64_t stack_offset; /* from the stack pointer just before the call, which is the CFA */
    uint64_t offset, size; /* which bytes of the value */
} PassedPart;

typedef struct {
    const Type *type;
    const char *name;    /* the parameter's, or NULL */
    bool by_reference;   /* the one part holds the value's address: a copy, or the hidden pointer */
    unsigned part_count; /* 0 for void and for an empty struct */
    PassedPart parts[5];
} Passed;

static inline RegisterSet passed_registers(const Passed *passed) {
    RegisterSet set = 0;
    for (unsigned i = 0; i < passed->part_count; i++)
        set |= register_bit(passed->parts[i].reg);
    return set;
}

typedef struct {
    Passed result;
    GArray *arguments;   /* Passed */
    uint64_t stack_size; /* bytes of arguments on the stack, with any shadow space */
    uint64_t popped;     /* how many of those the callee takes off */
} CallLayout;

/* A family of conventions is a rule that gives one value its parts. It is false for a result that
 * needs the hidden pointer. */
typedef struct PlaceAllocator PlaceAllocator;
typedef bool PlacingRule(PlaceAllocator *allocator, Passed *passed);

PlacingRule place_by_eightbyte; /* up to 16 bytes split over registers by class; else stacked */
PlacingRule place_on_stack;     /* every argument; a struct returns through the hidden pointer */
PlacingRule place_by_position; /* a register or a word for each; a copy's address if it is larger */
PlacingRule place_words_first; /* as on the stack, but integers and structs start in registers */
PlacingRule place_small_first; /* likewise, but only integers of one word */
PlacingRule place_by_reference; /* small or all-float ones in registers; else a copy's address */
PlacingRule
    place_by_flattening; /* two words, or two fields of which one is a float; else likewise */
PlacingRule place_by_home_words;   /* as on the stack, but the first words travel in registers */
PlacingRule place_by_back_filling; /* floats fill gaps in their registers; the rest may be split */

typedef struct Convention {
    const char *name;    /* the attribute that asks for it; NULL for a target's usual one */
    unsigned dwarf_code; /* clang's DW_AT_calling_convention for it, or 0 */
    const Arch *arch;
    PlacingRule *place;
    RegisterList integer_arguments, float_arguments;
    RegisterList integer_results, float_results;
    Register hidden_result;   /* holds the address for a large result; NO_REGISTER if stacked */
    bool pops_hidden_result;  /* the callee takes that address off the stack */
    Register variadic_count;  /* tells a variadic callee how many vector registers hold arguments */
    RegisterSet callee_saved; /* the stack pointer is not among them */
    unsigned red_zone;
    unsigned shadow_space; /* bytes that the caller leaves for the callee to store its register
                              arguments in */
    bool pops_arguments;   /* the callee takes them off the stack */
} Convention;

RegisterSet convention_argument_registers(const Convention *convention);

/* Where a routine that divides leaves the remainder: in the registers after the quotient's. */
Passed convention_remainder(const Convention *convention, const Passed *quotient);

/* By the convention of a TYPE_FUNCTION. `extra` holds the Types of the arguments after a variadic
 * function's named ones, or is NULL. */
CallLayout *call_layout_new(const Type *function, const GPtrArray *extra);
void call_layout_free(CallLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallLayout, call_layout_free)
