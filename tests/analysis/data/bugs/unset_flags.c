int main(void) {
    unsigned flags;
    flags |= 4; // BUG uninitialized-read: computes with `flags`
    return 0;
}
