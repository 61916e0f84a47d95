#include <stdlib.h>

int main(void) {
    void (*handler)(void) = NULL;
    handler(); // BUG null-pointer: through `handler`
    return 0;
}
