int average(int sum, int n) {
    return sum / n; // BUG division-by-zero: `n` got that value from the call on line 6.
}

int main(void) {
    return average(10, 0);
}
