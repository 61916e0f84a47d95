#include <stdlib.h>
#include <string.h>

int main(void) {
    const char *word = "hello";
    char *copy = malloc(strlen(word));
    strcpy(copy, word); // BUG out-of-bounds-write: wrote 6 bytes into the 5 of `heap#1`
    free(copy);
    return 0;
}
