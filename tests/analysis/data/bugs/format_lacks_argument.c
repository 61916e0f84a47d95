#include <stdio.h>

int main(void) {
    int a = 1, b = 2;
    int sum = a + b;
    printf("%d + %d = %d\n", a, sum); // BUG format-mismatch: more arguments than this call passes
    return 0;
}
