#include <stdlib.h>

int main(void) {
    int **rows = malloc(3 * sizeof *rows);
    for (int i = 0; i < 3; i++)
        rows[i] = calloc(2, sizeof **rows);
    free(rows); // BUG memory-leak: 2 more blocks, of 16 bytes in all, are lost with it.
    return 0;
}
