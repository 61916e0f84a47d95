#include <stdlib.h>
#ifndef NODES
#define NODES 200
#endif
struct node { int key; struct node *left, *right; };
int main(void) {
    struct node *root = NULL;
    for (int i = 0; i < NODES; i++) {
        int key = (i * 37 + NODES / 2) % NODES;
        struct node **link = &root;
        while (*link) link = key < (*link)->key ? &(*link)->left : &(*link)->right;
        *link = calloc(1, sizeof **link);
        (*link)->key = key;
    }
    return 0; //@built
}
