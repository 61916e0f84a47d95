#include <stdlib.h>

struct node { int value; struct node *next; };

int main(void) {
    struct node *head = calloc(1, sizeof *head);
    head->next = calloc(1, sizeof *head);
    head->next = head->next->next; // BUG memory-leak: overwrote `heap#1->next`, which pointed to `heap#2`
    free(head);
    return 0;
}
