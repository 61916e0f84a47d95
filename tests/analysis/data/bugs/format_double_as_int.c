#include <stdio.h>

int main(void) {
    double d = 2.5;
    printf("%d\n", d); // BUG format-mismatch: `d`, has the type `double`
    return 0;
}
