#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *a = calloc(4, sizeof *a);
    int sum = 0;
    for (int i = 0; i <= 4; i++)
        sum += a[i]; // BUG out-of-bounds-read: on line 5. On line 9 the garbage reaches `printf`.
    printf("%d\n", sum);
    free(a);
    return 0;
}
