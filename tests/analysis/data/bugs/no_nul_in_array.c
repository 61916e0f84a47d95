#include <stdio.h>
#include <string.h>

int main(void) {
    char s[3] = {'a', 'b', 'c'};
    printf("%zu\n", strlen(s)); // BUG out-of-bounds-read: ends it within the 3 bytes of `s`
    return 0;
}
