static int compare(int a, int b) {
    return a - b; // BUG signed-overflow: The exact result is -4000000000, but the smallest `int` is -2147483648
}

int main(void) {
    return compare(1, 2) + compare(-2000000000, 2000000000) < 0;
}
