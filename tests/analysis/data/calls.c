/* Prologues and calls of many shapes. */
#include <stdio.h>

struct triple {
    long a, b, c;
};

#define KEPT __attribute__((noinline))

volatile int seed = 3;

KEPT int leaf(int a, char b, double c) {
    return a + b + (int)c;
}

KEPT long many(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j) {
    return a + b * c + d * e + f * g + h * i + j;
}

KEPT struct triple shifted(struct triple t, int by) {
    t.a += by;
    return t;
}

KEPT int depth(int n) {
    return n ? depth(n - 1) * leaf(n, 'a', n) % 7 + n : seed;
}

int main(void) {
    long n = seed;
    struct triple t = shifted((struct triple){n, 2, 3}, depth(2));
    n = many(n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, t.a);
    printf("%ld %d %d %d %d %d %d %ld\n", n, 1, 2, 3, 4, 5, seed, t.c);
    return 0;
}
