#include <string.h>

int main(void) {
    char line[16];
    const char *word = "hi";
    strcat(line, word); // BUG uninitialized-read: `strcat` reads on into `line[0]`
    return 0;
}
