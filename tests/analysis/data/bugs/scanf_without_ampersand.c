#include <stdio.h>

int main(void) {
    int n = 0;
    sscanf("42", "%d", n); // BUG format-mismatch: argument 3, `n`, is no pointer
    return 0;
}
