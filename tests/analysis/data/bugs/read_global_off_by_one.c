#include <stdio.h>

int a[4] = {1, 2, 3, 4};
int other = 99;

int main(void) {
    int sum = 0;
    for (int i = 0; i <= 4; i++)
        sum += a[i]; // BUG out-of-bounds-read: got bytes of `other`. The last element is `a[3]`.
    printf("%d\n", sum);
    return 0;
}
