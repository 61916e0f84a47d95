#include <stdlib.h>

struct node { int value; struct node *next; };

int first(struct node *list) {
    return list->value; // BUG null-pointer: `list` got that value from the call on line 10.
}

int main(void) {
    return first(NULL);
}
