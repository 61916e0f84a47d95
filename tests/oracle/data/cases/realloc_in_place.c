#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int *a = malloc(2 * sizeof *a);
    a[0] = a[1] = 1;
    uintptr_t before = (uintptr_t)a;
    a = realloc(a, 4 * sizeof *a);
    puts((uintptr_t)a == before ? "same place" : "moved");
    free(a);
    return 0;
}
