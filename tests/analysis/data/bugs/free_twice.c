#include <stdlib.h>

int main(void) {
    int *p = malloc(sizeof *p);
    free(p);
    free(p); // BUG double-free: allocated on line 4 and freed on line 5. The program crashes here. || been freed already. `heap#1` was allocated on line 4
    return 0;
}
