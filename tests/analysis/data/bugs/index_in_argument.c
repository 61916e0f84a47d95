#include <stdio.h>

int main(void) {
    int m[2][2] = {{1, 2}, {3, 4}};
    printf("%d\n", m[0][2]); // BUG out-of-bounds-read: `m[0][2]`, past the end of `m[0]`, and so got bytes of `m[1][0]`
    return 0;
}
