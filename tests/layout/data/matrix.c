#include <stdlib.h>
struct point { int x, y; };
int main(void) {
    int m[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int *cell = &m[1][1];
    struct point path[] = {{0, 0}, {3, -4}};
    int **rows = malloc(3 * sizeof *rows);
    for (int i = 0; i < 3; i++) {
        rows[i] = calloc(4, sizeof **rows);
        rows[i][i] = *cell + path[1].x;
    }
    return 0; //@built
}
