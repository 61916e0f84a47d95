/* Every function `take_X` is passed globals whose names are its parameters' with `g_` in front,
 * and returns the one named as X is. */
#include <stddef.h>

typedef struct { char a; } Tiny;
typedef struct { char a[3]; } Odd;
typedef struct { int a; float b; } Mixed;
typedef struct { double a; long b; } Split;
typedef struct { long a; double b; } Turned;
typedef struct { float a[3]; } Floats;
typedef struct { double a, b, c, d; } Four;
typedef struct { long long a, b; } Pair;
typedef struct { int a[5]; } Large;
typedef struct { long double a; } Wide;
typedef union { float a; int b; } Either;
typedef struct { unsigned a : 20, b : 12; float c; } Bits;
typedef struct __attribute__((packed)) { char a; int b; } Packed;
typedef float _Complex Wave;
typedef double _Complex LongWave;
#ifdef __SIZEOF_INT128__
typedef __int128 Huge;
#else
typedef long long Huge;
#endif

#define EACH(X)                                                                                    \
    X(char, c) X(short, s) X(long long, ll) X(float, f) X(double, d) X(long double, ld)            \
    X(Tiny, tiny) X(Odd, odd) X(Mixed, mixed) X(Split, split) X(Turned, turned) X(Floats, floats)  \
    X(Four, four) X(Pair, pair) X(Large, large) X(Wide, wide) X(Either, either) X(Bits, bits)      \
    X(Packed, packed) X(Wave, wave) X(LongWave, long_wave) X(Huge, huge)

int g_i1 = 0x11111111, g_i2 = 0x22222222, g_i3 = 0x33333333, g_i4 = 0x44444444, g_i5 = 0x55555555;
double g_d1 = 1.1, g_d2 = 2.2, g_d3 = 3.3;
Pair g_p = {0x6666666666666666, 0x7777777777777777};
Four g_q = {4.4, 5.5, 6.6, 7.7};

/* Once with registers to spare, and once after most of them are taken. */
#define DEFINE(Type, x)                                                                            \
    Type g_##x;                                                                                    \
    Type take_##x(int i1, Type x) { return x; }                                                    \
    Type take_late_##x(int i1, int i2, int i3, Pair p, int i4, Four q, double d1, double d2,       \
                       double d3, Type x, int i5) { return x; }
EACH(DEFINE)

static void fill(void *object, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)object)[i] = 0x81 + 3 * i;
}

#define CALL(Type, x)                                                                              \
    fill(&g_##x, sizeof g_##x);                                                                    \
    take_##x(g_i1, g_##x);                                                                         \
    take_late_##x(g_i1, g_i2, g_i3, g_p, g_i4, g_q, g_d1, g_d2, g_d3, g_##x, g_i5);

int main(void) {
    EACH(CALL)
    return 0;
}
