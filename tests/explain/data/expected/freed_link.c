// with: --cc gcc | --arch arm64
// says: the program may not touch that address
// never: the address is `0x
#include <stdlib.h>
struct node { struct node *next; int value; };
int main(void) {
    struct node *first = malloc(sizeof *first);
    first->next = first;
    free(first);
    return first->next->value;
}
