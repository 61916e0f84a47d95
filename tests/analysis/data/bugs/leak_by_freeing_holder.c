#include <stdlib.h>
#include <string.h>

struct person { int age; char *name; };

int main(void) {
    struct person *p = malloc(sizeof *p);
    p->name = strdup("Ada");
    free(p); // BUG memory-leak: the block that held `heap#1->name`, which pointed to `heap#2`
    return 0;
}
