#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *s = strdup("hello");
    free(s);
    printf("%p %s\n", (void *)s, s); // BUG dangling-pointer: `printf` was given a pointer to `heap#1`
    return 0;
}
