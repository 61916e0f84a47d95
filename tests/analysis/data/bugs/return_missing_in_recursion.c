int gcd(int a, int b) {
    if (b == 0)
        return a;
    gcd(b, a % b);
} // BUG missing-return: The call is on line 8

int main(void) {
    int divisor = gcd(12, 18);
    return divisor != 6;
}
