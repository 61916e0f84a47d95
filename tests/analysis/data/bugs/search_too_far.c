#include <string.h>

int main(void) {
    char word[4] = "abc";
    size_t n = 5;
    return memchr(word, '~', n) != NULL; // BUG out-of-bounds-read: `memchr` read 5 bytes from the 4 of `word`
}
