#include <stdlib.h>

int main(void) {
    int *p = malloc(40);
    p[0] = 1;
    p = malloc(8); // BUG memory-leak: overwrote `p`, which pointed to `heap#1`
    free(p);
    return 0;
}
