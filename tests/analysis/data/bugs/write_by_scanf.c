#include <stdio.h>

int main(void) {
    char word[4];
    sscanf("elephant", "%s", word); // BUG out-of-bounds-write: wrote 9 bytes into the 4 of `word`
    return 0;
}
