#include <stdlib.h>

struct node { int value; struct node *next; };

int main(void) {
    struct node *head = NULL;
    for (int i = 0; i < 4; i++) {
        struct node *fresh = malloc(sizeof *fresh);
        *fresh = (struct node){i, head};
        head = fresh;
        fresh = NULL;
    }
    head = NULL; // BUG memory-leak: 3 more blocks
    return 0;
}
