const int limit = 3;

int main(void) {
    int *p = (int *)&limit;
    *p = 4; // BUG read-only-write: `limit`, which is `const`
    return 0;
}
