#include <stdlib.h>

int main(void) {
    int *a = calloc(4, sizeof *a);
    int rises = 0;
    for (int i = 0; i < 4; i++)
        rises += a[i - 1] < a[i]; // BUG out-of-bounds-read: `heap#1[-1]`, before the start
    free(a);
    return rises > 4;
}
