#include <limits.h>

int main(void) {
    int rounds = 0;
    for (int i = INT_MAX - 2; rounds < 5; i++) // BUG signed-overflow: This build goes on with -2147483648
        rounds++;
    return rounds;
}
