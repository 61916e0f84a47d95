#include <stdio.h>
#include <string.h>

char *shout(const char *text) {
    char *loud = strdup(text);
    loud[0] = 'H';
    return loud;
}

int main(void) {
    puts(shout("hi")); // BUG memory-leak: No pointer to `heap#1` is kept after this
    return 0;
}
