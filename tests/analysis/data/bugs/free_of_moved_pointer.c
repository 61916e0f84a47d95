#include <stdlib.h>
#include <string.h>

int main(void) {
    char *text = strdup("  hi");
    while (*text == ' ')
        text++;
    free(text); // BUG invalid-free: a pointer to byte 2 of `heap#1`
    return 0;
}
