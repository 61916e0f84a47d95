int main(void) {
    int before = 1;
    int a[3] = {1, 2, 3};
    int after = 2;
    int last = a[3] + 1; // BUG out-of-bounds-read: read `a[3]`, past the end of `a`
    return before + after + last;
}
