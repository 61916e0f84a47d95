#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *s = strdup("hello");
    free(s);
    printf("%d %d %d %d %d %d %d %.1f %.2s\n", 1, 2, 3, 4, 5, 6, 7, 8.0, s); // BUG dangling-pointer: freed on line 7
    return 0;
}
