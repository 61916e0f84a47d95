int main(void) {
    int *p;
    *p = 5; // BUG uninitialized-read: address is computed from `p`
    return 0;
}
