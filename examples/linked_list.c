// stackstep: --level source --title 'A linked list'
//: A list is a chain of blocks on the heap, each with a pointer to the next. To reverse it, no block
//: has to move: only the arrows turn round.

#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    struct node *head = NULL;
    for (int i = 3; i > 0; i--) {
        struct node *n = malloc(sizeof *n);
        //: The new node goes in front, so it points to what has been the head.
        *n = (struct node){i, head};
        head = n;
    }

    struct node *reversed = NULL;
    while (head) {
        //: `head->next` is the only way to the rest of the list, and is about to be overwritten.
        struct node *rest = head->next;
        head->next = reversed; //@turn
        reversed = head;
        head = rest;
    }

    while (reversed) {
        //: A node may not be read once it is freed, so its `next` is taken beforehand.
        struct node *rest = reversed->next;
        free(reversed);
        reversed = rest;
    }
    return 0;
}
