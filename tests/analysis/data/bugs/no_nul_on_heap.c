#include <stdlib.h>
#include <string.h>

int main(void) {
    const char *word = "cat";
    char *copy = malloc(strlen(word));
    for (int i = 0; word[i]; i++)
        copy[i] = word[i];
    int same = strcmp(copy, word) == 0; // BUG out-of-bounds-read: the 3 bytes of `heap#1`
    free(copy);
    return same && 0;
}
