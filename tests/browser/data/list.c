#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    struct node *head = NULL;
    for (int i = 0; i < 18; i++) {
        struct node *n = malloc(sizeof *n);
        n->value = i;
        n->next = head;
        head = n;
    }
    int sum = 0;
    for (struct node *p = head; p; p = p->next)
        sum += p->value;
    while (head) {
        struct node *rest = head->next;
        free(head);
        head = rest;
    }
    return sum != 153;
}
