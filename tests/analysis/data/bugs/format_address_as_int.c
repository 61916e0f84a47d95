#include <stdio.h>

int main(void) {
    int n = 3;
    printf("%d\n", &n); // BUG format-mismatch: argument 2, `&n`, is a pointer
    return 0;
}
