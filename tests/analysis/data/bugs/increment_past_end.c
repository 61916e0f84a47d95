int main(void) {
    int counts[3] = {0};
    counts[3]++; // BUG out-of-bounds-write: wrote `counts[3]`
    return 0;
}
