// with: --cc gcc
// says: It resizes the block from 8 to 16 bytes without moving it
// says: It moves the contents to a new block of 4,000 bytes
// says: same place, then moved
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int *a = calloc(2, sizeof *a), *fence = malloc(8);
    uintptr_t first = (uintptr_t)a;
    a = realloc(a, 16);
    uintptr_t second = (uintptr_t)a;
    a = realloc(a, 4000);
    printf("%s, then %s\n", first == second ? "same place" : "moved", second == (uintptr_t)a ? "same place" : "moved");
    free(a);
    free(fence);
}
