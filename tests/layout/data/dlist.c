#include <stdlib.h>
struct node { int value; struct node *prev, *next; };
struct list { struct node *head, *tail; int size; };
void append(struct list *list, int value) {
    struct node *n = malloc(sizeof *n);
    *n = (struct node){value, list->tail, NULL};
    if (list->tail) list->tail->next = n;
    else list->head = n;
    list->tail = n;
    list->size++;
}
int main(void) {
    struct list list = {0};
    for (int i = 1; i <= 4; i++) append(&list, 10 * i);
    struct node *second = list.head->next; //@built
    second->prev->next = second->next;
    second->next->prev = second->prev;
    free(second); //@freed
    list.head = list.head->next; //@moved
    list.head->prev = NULL; //@lost
    return 0;
}
