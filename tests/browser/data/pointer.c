#include <stdio.h>

void twice(int *p) {
    *p += *p;
}

int main(void) {
    int x = 21;
    twice(&x);
    printf("x is %d\n", x);
    int never;
    if (never == x)
        x = 0;
    return 0;
}
