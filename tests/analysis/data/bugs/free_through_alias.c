#include <stdlib.h>
#include <string.h>

struct box { char *text; };

int main(void) {
    struct box a = {strdup("x")}, b = a;
    free(a.text);
    free(b.text); // BUG double-free: `heap#1`, which has been freed already
    return 0;
}
