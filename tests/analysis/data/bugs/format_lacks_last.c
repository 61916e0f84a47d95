#include <stdio.h>

int main(void) {
    int a = 1, b = 2;
    printf("%d and %d\n", a + b); // BUG format-mismatch: more arguments than this call passes
    return 0;
}
