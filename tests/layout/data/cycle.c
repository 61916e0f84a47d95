#include <stdlib.h>
struct vertex { char name; struct vertex *edges[2]; };
struct vertex *vertex(char name) {
    struct vertex *v = calloc(1, sizeof *v);
    v->name = name;
    return v;
}
int main(void) {
    struct vertex *a = vertex('A'), *b = vertex('B'), *c = vertex('C'), *d = vertex('D');
    a->edges[0] = b; a->edges[1] = c;
    b->edges[0] = d; c->edges[0] = d;
    d->edges[0] = a; d->edges[1] = d;
    return 0; //@built
}
