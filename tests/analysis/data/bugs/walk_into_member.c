struct scores {
    int marks[3];
    int count;
};

int main(void) {
    struct scores s = {{1, 2, 3}, 3};
    int *p = s.marks;
    for (int i = 0; i <= 3; i++)
        *p++ = 0; // BUG out-of-bounds-write: `s.marks[3]`, past the end of the 12 bytes of `s.marks`, over `s.count`
    return s.count;
}
