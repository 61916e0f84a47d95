#include <stdlib.h>

int main(void) {
    char *line = NULL;
    for (int i = 0; i < 5; i++)
        line = malloc(10); // BUG memory-leak: overwrote `line`
    free(line);
    return 0;
}
