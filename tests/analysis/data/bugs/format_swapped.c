#include <stdio.h>

int main(void) {
    int count = 3;
    double price = 0.5;
    printf("%d at %f\n", price, count); // BUG format-mismatch: argument 2, `price`, has the type `double`
    return 0;
}
