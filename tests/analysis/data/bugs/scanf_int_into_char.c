#include <stdio.h>

int main(void) {
    char digit = 0;
    sscanf("7", "%d", &digit); // BUG format-mismatch: needs a pointer to `int`
    return 0;
}
