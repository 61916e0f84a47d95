/* A little of everything that debug information describes. With -DBARE it needs no C library. */
struct shape {
    enum { FLAT, ROUND } kind : 2;
    union {
        float radius;
        short sides[2];
    };
    const char *name;
};

int total;

static int fact(int n) {
    return n < 2 ? 1 : n * fact(n - 1); //@multiply
}

static int measure(struct shape s, int (*step)(int), int count) {
    char marks[count];
    for (int i = 0; i < count; i++)
        marks[i] = (char)step(s.sides[i]);
    return marks[1];
}

int main(void) {
    struct shape s = {ROUND, {.sides = {3, 2}}, "disc"};
    int a[2][2] = {{1, 2}}, unset;
    total = measure(s, fact, 2) + a[0][1];
    return unset ? total : 0;
}

#ifdef BARE
void _start(void) {
    main();
    __builtin_trap();
}
#endif
