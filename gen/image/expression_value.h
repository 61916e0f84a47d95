/* The values on a DWARF expression's stack, and arithmetic on them. */
#pragma once

#include "target/register.h"

/* A generic value is address-sized, and signed or not according to the operation. */
typedef enum {
    EXPRESSION_GENERIC,
    EXPRESSION_SIGNED,
    EXPRESSION_UNSIGNED,
    EXPRESSION_FLOAT
} ExpressionValueKind;

typedef struct {
    Bits bits;
    unsigned size;
    ExpressionValueKind kind;
} ExpressionValue;

/* Each is false for what has no result, or is not supported. */
bool expression_value_convert(ExpressionValue from, ExpressionValue *to);
bool expression_value_compute(uint8_t operation, ExpressionValue *left, ExpressionValue right);
