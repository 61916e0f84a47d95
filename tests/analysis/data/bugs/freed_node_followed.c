#include <stdlib.h>

struct node { int value; struct node *next; };

int main(void) {
    struct node *head = calloc(1, sizeof *head);
    for (struct node *p = head; p; p = p->next) // BUG dangling-pointer: read through a pointer to `heap#1`
        free(p);
    return 0;
}
