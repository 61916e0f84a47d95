int main(void) {
    int pair[2] = {1, 2}, last = 2;
    pair[last] = 1; // BUG out-of-bounds-write: wrote `pair[2]`, past the end of the 8 bytes of `pair`
    return 0;
}
