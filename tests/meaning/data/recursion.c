#include <stdio.h>

int fib(int n) {
    if (n < 2)
        return n;
    return fib(n - 1) + fib(n - 2);
}

long factorial(int n) {
    return n <= 1 ? 1 : n * factorial(n - 1);
}

int gcd(int a, int b) {
    return b == 0 ? a : gcd(b, a % b);
}

int power(int base, int exponent) {
    if (exponent == 0)
        return 1;
    int half = power(base, exponent / 2);
    if (exponent % 2 == 0)
        return half * half;
    else
        return base * half * half;
}

int main(void) {
    printf("%d %ld\n", fib(4), factorial(4));
    printf("%d %d\n", gcd(12, 18), power(3, 5));
    return 0;
}
