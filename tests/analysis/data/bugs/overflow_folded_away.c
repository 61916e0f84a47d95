int main(void) {
    int n = 2000000000;
    int same = n * 2 / 2; // BUG signed-overflow: The exact result is 4000000000
    return same != n;
}
