#include <stdio.h>
#include <stdlib.h>

struct node { int value; struct node *next; };

int main(void) {
    struct node n = {1, NULL};
    printf("%d\n", n.next->value); // BUG null-pointer: read through `n.next`, which is `NULL`
    return 0;
}
