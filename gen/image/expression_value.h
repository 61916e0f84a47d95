/* The values on a DWARF expression's stack, and arithmetic on them. */
#pragma once

#include "target/register.h"

/* A generic value is address-sized, and signed or not according to the operation. */
typedef enum { VALUE_GENERIC, VALUE_SIGNED, VALUE_UNSIGNED, VALUE_FLOAT } ValueKind;

typedef struct {
    Bits bits;
    unsigned size;
    ValueKind kind;
} Value;

/* Each is false for what has no result, or is not supported. */
bool value_convert(Value from, Value *to);
bool value_compute(uint8_t operation, Value *left, Value right);
