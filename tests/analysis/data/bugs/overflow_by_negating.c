#include <limits.h>

int main(void) {
    int n = INT_MIN;
    if (n < 0)
        n = -n; // BUG signed-overflow: negates `n` (-2147483648). The exact result is 2147483648
    return n < 0;
}
