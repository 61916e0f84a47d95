#include <stdlib.h>

int *make(void) { return malloc(4); } // BUG memory-leak: The call is on line 6.

int main(void) {
    make();
    return 0;
}
