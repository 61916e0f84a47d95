#include <stdio.h>
#include <stdlib.h>

struct node {
    char label[4];
    int value;
};

int main(void) {
    struct node *n = calloc(1, sizeof *n);
    sprintf(n->label, "#%d", 1000); // BUG out-of-bounds-write: 6 bytes into the 4 of `heap#1->label`
    free(n);
    return 0;
}
