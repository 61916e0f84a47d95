#include <stdio.h>

int main(void) {
    int sum;
    for (int i = 1; i <= 3; i++)
        sum += i; // BUG uninitialized-read: on line 4. On line 7 the garbage reaches `printf`.
    printf("%d\n", sum);
    return 0;
}
