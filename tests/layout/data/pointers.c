void swap(int *a, int *b) {
    int t = *a;
    *a = *b; //@swap
    *b = t;
}
int *escape(void) { int local = 1, *p = &local; return p; }
int down(int n, int *total) { return n ? down(n - 1, total) : ++*total; } //@deep
int main(void) {
    int x = 1, y = 2, *p = &x, **pp = &p, *unset, *none = 0;
    int big[100] = {0}, *end = big + 100;
    swap(*pp, &y);
    big[57] = 7; //@big
    unset = escape();
    return down(20, &x) + !none + !end + !unset < 0;
}
