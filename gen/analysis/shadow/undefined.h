/* Which bits of a result are undefined, given those of the sources. The rules are exact where
 * compilers rely on it (masks, shifts and comparisons of bit-fields) and lenient elsewhere. */
#pragma once

#include "target/instruction.h"

typedef struct {
    Bits value, undefined;
} Uncertain;

/* Of dst[0], or of the value that a comparison throws away. */
Bits undefined_result(const Instruction *instruction, const Uncertain *sources);

/* Whether `size` bytes of two values cannot be told to be equal, or to be in some order. */
bool undefined_equality(Uncertain a, Uncertain b, unsigned size);
bool undefined_order(Uncertain a, Uncertain b, unsigned size);

/* Applies an operand's shift or extension to a value or to a mask of undefined bits. */
Bits operand_adjust(const Operand *operand, Bits bits, unsigned size);

Bits bits_sign_extend(Bits bits, unsigned size);
