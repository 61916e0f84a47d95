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
} Study;

/* operands.c: reading and writing the facts through an instruction's operands. */
const Term *study_address(Study *study, const Operand *memory, unsigned size);
const Term *study_read(Study *study, const Operand *operand);
void study_forget(Study *study, const Term *object);
void study_write(Study *study, Meaning *meaning, unsigned destination);

/* evaluate.c: fills in the current instruction's meaning, and moves the facts past it. */
void study_instruction(Study *study);

/* variables.c: what the debug information says. */
const Term *study_frame_variable(void *context, uint64_t address, int64_t *offset);
void study_bind_registers(Study *study);
const Term *study_register_variable(Study *study, Register reg, uint64_t pc);

/* calls.c */
void study_entry(Study *study);
bool study_is_call(const Study *study, const Instruction *instruction);
void study_call(Study *study, Meaning *meaning);

/* purpose.c: looks ahead from each instruction, once all have their meaning. */
void study_purposes(Study *study);
