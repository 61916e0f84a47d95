#include <stdio.h>

int main(void) {
    int total = 7, count = 2;
    printf("%f\n", total / count); // BUG format-mismatch: asks for a floating-point number
    return 0;
}
