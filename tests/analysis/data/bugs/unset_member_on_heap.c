#include <stdlib.h>

struct account { int number, balance; };

int main(void) {
    struct account *a = malloc(sizeof *a);
    a->number = 1;
    a->balance -= 10; // BUG uninitialized-read: `heap#1->balance`
    free(a);
    return 0;
}
