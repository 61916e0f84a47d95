/* A listing's comments: each instruction's meaning in a few characters of C. */
#pragma once

#include "explain/statement.h"
#include "meaning/meaning.h"

/* To be worded as plain text. NULL if there is nothing to add to the instruction. */
const Statement *explain_comment(Pool *pool, const Image *image, const Function *function,
                                 const Instruction *instruction, const Meaning *meaning);
