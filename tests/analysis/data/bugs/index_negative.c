int main(void) {
    int before = 1;
    int a[4] = {0};
    int after = 2;
    a[-1] = 5; // BUG out-of-bounds-write: wrote `a[-1]`, before the start of `a`
    return before + after + a[0];
}
