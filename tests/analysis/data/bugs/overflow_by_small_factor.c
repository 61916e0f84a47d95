int main(void) {
    int n = 900000001;
    n = 3 * n + 1; // BUG signed-overflow: The exact result is 2700000003
    return n < 0;
}
