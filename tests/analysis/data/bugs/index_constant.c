int main(void) {
    int a[3] = {1, 2, 3};
    int x = 7;
    a[3] = 42; // BUG out-of-bounds-write: wrote `a[3]`, past the end of `a`
    return x + a[0];
}
