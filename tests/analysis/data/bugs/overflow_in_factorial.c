static int factorial(int n) {
    return n < 2 ? 1 : n * factorial(n - 1); // BUG signed-overflow: The exact result is 6227020800
}

int main(void) {
    return factorial(13) < 0;
}
