int next(int n) {
    return n + 1; // BUG uninitialized-read: computes with `main`'s `start`
}

int main(void) {
    int start;
    int copy = start;
    next(copy);
    return 0;
}
