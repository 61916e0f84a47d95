int main(void) {
    int low = 3, high = 3;
    return 10 % (high - low); // BUG division-by-zero: by `high - low`, which is 0
}
