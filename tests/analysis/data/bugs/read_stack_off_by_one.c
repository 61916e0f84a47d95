#include <stdio.h>

int main(void) {
    int a[4] = {1, 2, 3, 4};
    int sum = 0;
    for (int i = 0; i <= 4; i++)
        sum += a[i]; // BUG out-of-bounds-read: read `a[4]`, past the end of the 16 bytes of `a`
    printf("%d\n", sum);
    return 0;
}
