#include <stdio.h>

int main(void) {
    double product;
    product *= 2.5; // BUG uninitialized-read: computes with `product`
    if (product > 1)
        puts("large");
    return 0;
}
