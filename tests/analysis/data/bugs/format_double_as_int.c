#include <stdio.h>

int main(void) {
    double d = 2.5;
    printf("%d\n", d); // BUG format-mismatch: is given a floating-point number
    return 0;
}
