/* The study of one function: the state that this folder's files share. */
#pragma once

#include "meaning/facts.h"
#include "meaning/meaning.h"
#include "meaning/object.h"

typedef struct {
    Terms *terms;
    const Image *image;
    const Arch *arch;
    const Function *function;
    Meaning *meanings;      /* by Instruction.index */
    CallLayout *layout;     /* of the function's own parameters, or NULL */
    GHashTable *escaped;    /* the Variables whose address is taken */
    GHashTable *slot_names; /* frame address to the name that an author gave it */
    ObjectFinder finder;
    bool is_realigned;
    bool cells_are_exposed; /* a pointer may reach slots that are no variable */

    const Instruction *instruction; /* the one being read */
    Facts facts;
    uint64_t set_at[REGISTER_LIMIT]; /* the address of the last instruction to write each */
} FunctionAnalysis;

/* operands.c: reading and writing the facts through an instruction's operands. */
const Term *function_analysis_address(FunctionAnalysis *analysis, const Operand *memory,
                                      unsigned size);
const Term *function_analysis_read(FunctionAnalysis *analysis, const Operand *operand);
void function_analysis_forget(FunctionAnalysis *analysis, const Term *object);
void function_analysis_write(FunctionAnalysis *analysis, Meaning *meaning, unsigned destination);

/* evaluate.c: fills in the current instruction's meaning, and moves the facts past it. */
void function_analysis_instruction(FunctionAnalysis *analysis);

/* variables.c: what the debug information says. */
const Term *function_analysis_frame_variable(void *context, uint64_t address, int64_t *offset);
void function_analysis_bind_registers(FunctionAnalysis *analysis);
const Term *function_analysis_register_variable(FunctionAnalysis *analysis, Register reg,
                                                uint64_t pc);

/* calls.c */
void function_analysis_entry(FunctionAnalysis *analysis);
bool function_analysis_is_call(const FunctionAnalysis *analysis, const Instruction *instruction);
void function_analysis_call(FunctionAnalysis *analysis, Meaning *meaning);

/* purpose.c: looks ahead from each instruction, once all have their meaning. */
void function_analysis_purposes(FunctionAnalysis *analysis);
