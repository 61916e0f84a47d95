#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char *text = strdup("abc");
    fwrite(text, 2, 3, stdout); // BUG out-of-bounds-read: `fwrite` read 6 bytes from the 4 of `heap#1`
    free(text);
    return 0;
}
