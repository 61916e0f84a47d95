int main(void) {
    int total = 0;
    for (int i = 0; i < 2; i++) {
        int sum;
        if (i == 0)
            sum = 0;
        sum += 3; // BUG uninitialized-read: `sum` is declared without a value on line 4
        total = sum;
    }
    return 0;
}
