#include <stdlib.h>

int main(void) {
    int a[4] = {0};
    int *p = a;
    free(p); // BUG invalid-free: `a`, which is a variable and not a heap block
    return 0;
}
