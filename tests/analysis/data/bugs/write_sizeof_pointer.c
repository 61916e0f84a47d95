#include <stdlib.h>

struct pair { long long first, second; };

int main(void) {
    struct pair *p = malloc(sizeof p);
    p->second = 2; // BUG out-of-bounds-write: `heap#1` was allocated on line 6.
    free(p);
    return 0;
}
