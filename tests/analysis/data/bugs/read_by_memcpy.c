#include <string.h>

int main(void) {
    char small[8] = "short", large[64];
    size_t n = sizeof large;
    memcpy(large, small, n); // BUG out-of-bounds-read: `memcpy` read 64 bytes from the 8 of `small`
    return 0;
}
