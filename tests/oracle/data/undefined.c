/* Undefined behaviour that only the compiler's checks reveal. */
#include <limits.h>

int m[2][2] = {{1, 2}, {3, 4}};

int main(void) {
    int big = INT_MAX, small = INT_MIN, count = 33;
    int year = 365 * 24 * 60 * 60 * 1000;
    m[0][2] = 9;
    year = m[1][-1];
    year = big + 1;
    year = small - count;
    year = big * count;
    year = -small;
    year = big >> count;
    return year & 0;
}
