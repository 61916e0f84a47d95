#include <limits.h>

int main(void) {
    int n = INT_MIN, d = -1;
    return n / d; // BUG signed-overflow: by `d` (-1). The exact quotient is 2147483648 || `n` (-2147483648) by -1. The exact
}
