#include <limits.h>

int main(void) {
    int big = INT_MAX;
    int next = big + 1; // BUG signed-overflow: adds `big` (2147483647) and 1. The exact result is 2147483648, but the largest `int` is 2147483647
    return next < 0;
}
