#include <stdio.h>

int main(void) {
    double price = 0;
    sscanf("2.5", "%f", &price); // BUG format-mismatch: `price` has the type `double`
    return 0;
}
