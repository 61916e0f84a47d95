int main(void) {
    int m[2][3] = {{1, 2, 3}, {4, 5, 6}};
    m[0][3] = 0; // BUG out-of-bounds-write: `m[0][3]`, past the end of `m[0]`, over `m[1][0]`
    return m[1][0];
}
