#include <stdio.h>

int main(void) {
    double price = 0;
    sscanf("2.5", "%f", &price); // BUG format-mismatch: `&price`, points to the type `double`
    return 0;
}
