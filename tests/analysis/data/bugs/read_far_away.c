int get(int *a, int i) {
    return a[i]; // BUG out-of-bounds-read: tried to read `a[100000000]`, outside the 8 bytes
}

int main(void) {
    static int a[2] = {1, 2};
    return get(a, 100000000);
}
