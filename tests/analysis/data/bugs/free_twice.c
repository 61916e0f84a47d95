#include <stdlib.h>

int main(void) {
    int *p = malloc(sizeof *p);
    free(p);
    free(p); // BUG double-free: allocated on line 4 and freed on line 5. The program crashes here.
    return 0;
}
