#include "inspect/decimal.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WIDE_BIAS 16383
#define WIDE_SPECIAL 0x7fff
#define MOST_PLAIN_DIGITS 15

/* Both long formats have a sign and a 15-bit exponent above the fraction. */
static long double decode_wide(Bits bits, unsigned size) {
    bool is_x87 = size < sizeof bits;
    unsigned width = is_x87 ? 64 : 112, point = is_x87 ? 63 : 112;
    int exponent = (int)(bits >> width) & WIDE_SPECIAL;
    Bits fraction = bits & (((Bits)1 << point) - 1);
    Bits significand = fraction | (Bits)(exponent != 0) << point;
    long double magnitude = ldexpl(significand, MAX(exponent, 1) - WIDE_BIAS - (int)point);
    if (exponent == WIDE_SPECIAL)
        magnitude = fraction ? NAN : INFINITY;
    return bits >> (width + 15) & 1 ? -magnitude : magnitude;
}

long double float_decode(Bits bits, unsigned size) {
    float single = 0;
    double twice = 0;
    memcpy(&single, &bits, sizeof single);
    memcpy(&twice, &bits, sizeof twice);
    return size == sizeof single ? single : size == sizeof twice ? twice : decode_wide(bits, size);
}

static bool reads_back(const char *text, long double value, unsigned size) {
    if (size == sizeof(float))
        return strtof(text, NULL) == value;
    return (size == sizeof(double) ? strtod(text, NULL) : strtold(text, NULL)) == value;
}

Decimal decimal_of(Bits bits, unsigned size) {
    long double value = float_decode(bits, size);
    char text[64];
    if (!isfinite(value))
        return (Decimal){.rounded = value};
    int digits = 1;
    for (; g_snprintf(text, sizeof text, "%.*Le", digits - 1, value); digits++)
        if (digits == DECIMAL_DIG || reads_back(text, value, size))
            break;
    int exponent = (int)strtol(strchr(text, 'e') + 1, NULL, 10);
    return (Decimal){strtold(text, NULL), digits, exponent,
                     exponent >= -4 && exponent < MOST_PLAIN_DIGITS};
}
