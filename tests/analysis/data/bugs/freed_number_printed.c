#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *p = malloc(sizeof *p);
    *p = 7;
    free(p);
    printf("%d\n", *p); // BUG dangling-pointer: allocated on line 5 and freed on line 7
    return 0;
}
