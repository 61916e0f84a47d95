#include <stdlib.h>
#include <string.h>

int main(void) {
    char *name = malloc(8);
    size_t size = 64;
    memset(name, 'x', size); // BUG out-of-bounds-write: `memset` wrote 64 bytes into the 8 of `heap#1`
    free(malloc(100));
    free(name);
    return 0;
}
