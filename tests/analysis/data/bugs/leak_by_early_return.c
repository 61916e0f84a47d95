#include <stdlib.h>

int check(int count) {
    int *values = malloc(count * sizeof *values);
    if (count < 5)
        return -1; // BUG memory-leak: The life of `check`'s `values` ends here
    free(values);
    return 0;
}

int main(void) {
    check(2);
    return 0;
}
