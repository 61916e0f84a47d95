#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *name = strdup("Ada");
    puts(name);
    name = NULL; // BUG memory-leak: 4 bytes any more, so it can never be freed. `heap#1` was allocated on line 6.
    exit(0);
}
