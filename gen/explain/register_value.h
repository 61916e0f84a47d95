/* A register's content as text, for sentences and for the register column alike. */
#pragma once

#include "analysis/replay.h"
#include "wording/words.h"

/* The type to read `size` bytes as: `type` if it fits them and what the instruction takes them for.
 * NULL leaves them a plain number. */
const Type *value_type_for(const Image *image, const Type *type, Number number, unsigned size);

/* NULL if the register is unset or uninitialized. */
const char *value_in_register(Words *words, const Replay *replay, const Operand *operand,
                              const Type *type);

/* For bits that have no type: a long decimal is more likely a pattern, and becomes hexadecimal. */
const char *text_readable(Words *words, const char *value, Bits bits);

/* The same for all of a destination: `edx` holds an `int`, even when it is to be passed as a char.
 */
const Type *value_type_held(const Image *image, const Type *type, Number number,
                            const Operand *destination);

/* Whether it stands for a number that is withheld, as "(libc)" does. A name says more. */
bool value_is_placeholder(const char *value);
