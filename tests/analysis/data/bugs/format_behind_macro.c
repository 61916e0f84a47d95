#include <stdio.h>

#define SHOW(value) printf("%d\n", value)

int main(void) {
    int total = 7;
    SHOW(total / 2.0); // BUG format-mismatch: is given a floating-point number || does not fit the types
    return 0;
}
