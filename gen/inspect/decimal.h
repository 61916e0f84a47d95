/* Floats of 4, 8, 10 or 16 bytes as decimals. */
#pragma once

#include <glib.h>

#include "target/register.h"

long double float_decode(Bits bits, unsigned size);

/* The shortest decimal that reads back as the same float. */
typedef struct {
    long double rounded; /* what its digits say: the same for 0.1 and 0.1F */
    int digits;
    int exponent;
    bool is_plain; /* it is finite, and near enough to 1 to need no exponent */
} Decimal;

Decimal decimal_of(Bits bits, unsigned size);
