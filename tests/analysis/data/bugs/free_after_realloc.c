#include <stdlib.h>

int main(void) {
    char *old = malloc(8), *wall = malloc(8);
    char *larger = realloc(old, 4000);
    free(old); // BUG double-free: freed on line 5
    free(larger);
    free(wall);
    return 0;
}
