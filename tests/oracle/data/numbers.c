/* Numbers that change with their type, and narrow ones in wide registers. */
#include <stdarg.h>

struct fields {
    unsigned low : 9;
    int high : 12;
} fields = {511, -1};
short list[2] = {-1921, 5};
unsigned long wide = -3;
volatile int seed = -34;

__attribute__((noinline)) static int total(int count, ...) {
    va_list rest;
    va_start(rest, count);
    int sum = 0;
    while (count-- > 0)
        sum += va_arg(rest, int);
    va_end(rest);
    return sum;
}

__attribute__((noinline)) char narrow(short s, unsigned u) {
    int sum = s + 140;
    return sum + (int)u;
}

int main(void) {
    int a = seed, b = 7, big = 117255975 + a;
    signed char c = a;
    unsigned u = a / b;
    unsigned short w = list[b & 1 ^ 1];
    float real = 0.1 * a;
    wide = c;
    wide = ((unsigned long)a * c) % 1000;
    u = (unsigned)a / b + u % 3;
    w = real == -50.1;
    list[b & 1] = (unsigned char)a;
    fields.low = fields.low + w;
    fields.high = fields.high * 3;
    return (narrow(big, a) + total(2, a, b + (short)big) + u) & 1;
}
