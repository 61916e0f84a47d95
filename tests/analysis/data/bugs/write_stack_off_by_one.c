void clear(int *a, int n) {
    for (int i = 0; i <= n; i++)
        a[i] = 0; // BUG out-of-bounds-write: wrote `scores[3]`
}

int main(void) {
    int scores[3];
    clear(scores, 3);
    return 0;
}
