// stackstep: --level source --title 'malloc and free'
//: A variable ends with its function. A block from `malloc` has no name, and lasts until it is given
//: to `free`. The last lines make the two classic mistakes.

#include <stdlib.h>

int *pair(int first, int second) {
    //: A new block holds no values yet.
    int *block = malloc(2 * sizeof *block);
    block[0] = first;
    block[1] = second;
    //: `block` ends with this call. What it points to does not.
    return block;
}

int main(void) {
    int *p = pair(1, 2);
    int *q = pair(3, 4);
    //: This copies the arrow, not the block.
    int *alias = p;
    free(p);
    //: The first mistake: this overwrites the only pointer to a block that was never freed.
    q = NULL;
    //: The second: `alias` still points to the block that was freed through `p`.
    *alias = 5;
    return 0;
}
