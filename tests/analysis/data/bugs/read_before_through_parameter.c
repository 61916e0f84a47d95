int last(const int *a, int count) {
    return a[count - 1]; // BUG out-of-bounds-read: `stack[-1]`, before the start of `main`'s `stack`
}

int main(void) {
    int below[4] = {0}, stack[4] = {0}, above[4] = {0};
    int count = 0;
    last(stack, count);
    return 0;
}
