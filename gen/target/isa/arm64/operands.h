/* The operands of an A64 instruction as they are written, read from its text. */
#pragma once

#include "target/isa/arm64/arm64.h"

typedef struct {
    Operand at[5]; /* registers and constants, each with the shift or extension that follows it */
    unsigned count;
    unsigned lane_size; /* bytes in an element of the first vector with lanes; 0 if there is none */
    bool is_packed;     /* some register is taken as several elements */
    bool has_vector;
    bool has_other;   /* something else is named: a system register, an option, or one of SVE */
    RegisterSet list; /* the registers between braces, of which `at` holds the first */
    Operand memory;   /* without its size */
    bool writes_back;
    int64_t step;
    Register step_register;
    Condition condition;
} Arm64Operands;

void arm64_operands_read(const Arch *arch, GStrv texts, Arm64Operands *operands);

/* CONDITION_NONE if it is not one, or always holds. */
Condition arm64_condition(const char *name);
