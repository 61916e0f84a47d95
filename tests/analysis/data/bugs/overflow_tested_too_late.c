#include <limits.h>
#include <stdio.h>

int main(void) {
    int x = INT_MAX;
    if (x + 1 < x) // BUG signed-overflow: The exact result is 2147483648
        puts("overflow");
    return 0;
}
