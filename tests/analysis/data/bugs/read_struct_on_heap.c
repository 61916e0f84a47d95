#include <stdlib.h>

struct point { int x, y; };

int main(void) {
    struct point *points = calloc(2, sizeof *points);
    int n = 2;
    int y = points[n].y; // BUG out-of-bounds-read: `heap#1[2].y`, past the end
    free(points);
    return y && 0;
}
