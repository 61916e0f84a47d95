#include <stdio.h>

int main(void) {
    char digit = 0;
    sscanf("7", "%d", &digit); // BUG format-mismatch: stores 4 bytes of the type `int`
    return 0;
}
