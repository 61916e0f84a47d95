#include <string.h>

int main(void) {
    char from[4] = "abc", to[8];
    memcpy(to, from, sizeof to); // BUG out-of-bounds-read: `memcpy` read 8 bytes from the 4 of `from`
    return 0;
}
