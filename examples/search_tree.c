// stackstep: --level source --title 'A binary search tree'
//: Each node has smaller keys to its left and larger keys to its right. A new key is put where a
//: search for it would end.

#include <stdlib.h>

struct node {
    int key;
    struct node *left, *right;
};

void insert(struct node **link, int key) {
    //: `link` points to a pointer: first to `root`, then to a `left` or a `right`. So an empty tree
    //: needs no special case.
    while (*link)
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    *link = malloc(sizeof **link);
    **link = (struct node){key, NULL, NULL};
}

int main(void) {
    struct node *root = NULL;
    insert(&root, 4);
    insert(&root, 2);
    insert(&root, 6);
    insert(&root, 3);
    return root->left->right->key - 3; //@built
}
