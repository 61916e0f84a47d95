#include <stdlib.h>

struct node { struct node *next; };

int main(void) {
    struct node *ring = malloc(sizeof *ring);
    ring->next = malloc(sizeof *ring);
    ring->next->next = ring;
    ring = NULL; // BUG memory-leak: One more block
    return 0;
}
