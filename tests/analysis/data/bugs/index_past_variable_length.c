int main(void) {
    int n = 3;
    int a[n];
    a[0] = 1;
    a[n] = 2; // BUG out-of-bounds-write: wrote `a[3]`, past the end of
    return a[0];
}
