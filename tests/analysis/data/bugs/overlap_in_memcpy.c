#include <string.h>

int main(void) {
    int a[6] = {1, 2, 3, 4, 5, 6};
    size_t n = 5 * sizeof *a;
    memcpy(a + 1, a, n); // BUG overlapping-copy: `memcpy` copied within `a`
    return 0;
}
