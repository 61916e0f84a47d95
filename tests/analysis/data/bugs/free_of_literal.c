#include <stdlib.h>

int main(void) {
    char *name = "Ada";
    free(name); // BUG invalid-free: `name` got that value on line 4.
    return 0;
}
