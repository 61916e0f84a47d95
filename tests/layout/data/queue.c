#include <stdlib.h>
struct node {
    int v;
    struct node *next;
};
struct queue {
    struct node *head, *tail;
};
void put(struct queue *q, int v) {
    struct node *n = calloc(1, sizeof *n);
    n->v = v;
    if (q->tail)
        q->tail->next = n;
    else
        q->head = n;
    q->tail = n;
}
int get(struct queue *q) {
    struct node *n = q->head;
    int v = n->v;
    q->head = n->next;
    if (!q->head)
        q->tail = 0;
    free(n);
    return v;
}
int main(void) {
    struct queue *q = calloc(1, sizeof *q);
    put(q, 1);
    put(q, 2);
    for (int i = 0; i < 3; i++) {
        put(q, i);
        get(q);
    } //@got
    return 0;
}
