#include <string.h>

int main(void) {
    int a[5] = {1, 2, 3, 4, 5};
    memcpy(a + 1, a, 2 * sizeof *a); // BUG overlapping-copy: `memcpy` copied within `a`
    return 0;
}
