/* An optimizer scatters these variables. Before each call to `check`, the function's variable
 * named `first` has the value of the first argument, and so on; `table` has `first` elements. */
#define KEEP __attribute__((noinline))
#ifndef __clang__
#undef KEEP
#define KEEP __attribute__((noipa))
#endif

volatile int sink, seed = 6;

KEEP void check(long long first, long long second) {
    sink = (int)(first + second);
}

KEEP int arithmetic(int n, unsigned char c) {
    int first = (n * 7 - 50) / 3 % 5;
    int second = ((c << 3) ^ ~n) >> 1;
    check(-2, (((unsigned char)200 << 3) ^ ~6) >> 1);
    return n + c + sink;
}

KEEP int choice(int n) {
    int first = n > 4 ? n : -n;
    long long second = n * -5000000000LL;
    check(6, -30000000000LL);
    return n + sink;
}

KEEP int constants(int unused) {
    int first = -200;
    int second = unused + 1;
    check(-200, 7);
    return sink;
}

KEEP int pieces(int n) {
    struct {
        int low, high;
    } first = {n, n + 1};
    int second = (int)(n * 1.5);
    check(7LL << 32 | 6, 9);
    return first.low + sink;
}

KEEP int variable_length(int first) {
    int table[first];
    for (int i = 0; i < first; i++)
        table[i] = sink;
    check(6, 0);
    return table[sink % first] + first;
}

int main(void) {
    return arithmetic(seed, 194 + seed) + choice(seed) + constants(seed) + pieces(seed) +
           variable_length(seed);
}
