/* The one place that chooses which C type each operand of an instruction is read as. */
#pragma once

#include "meaning/meaning.h"

/* NULL leaves an operand a plain number. */
typedef struct {
    const Type *src[4], *dst[2];
} OperandTypes;

OperandTypes operand_types(const Image *image, const Instruction *instruction,
                           const Meaning *meaning);
