/* Options: --arch mips -O2 --cflags -mbranch-likely */
/* Slots after calls, returns and branches, one of which changes what its branch tests. */
#include <stdio.h>

__attribute__((noinline)) int positive_sum(const int *numbers, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++)
        if (numbers[i] > 0)
            sum += numbers[i] * sum + 1;
    return sum;
}

__attribute__((noinline)) int halvings(unsigned n) {
    return n > 1 ? 1 + halvings(n / 2) : 0;
}

int main(int argc, char **argv) {
    int numbers[] = {argc, -5, 7};
    printf("%d %d\n", positive_sum(numbers, argc + 2), halvings(8 * argc));
    return !argv;
}
