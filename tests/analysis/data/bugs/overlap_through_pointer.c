#include <string.h>

void drop_first(char *text) {
    memcpy(text, text + 1, 8); // BUG overlapping-copy: `memcpy` copied within `main`'s `word`
}

int main(void) {
    char word[12] = "xstackstep";
    drop_first(word);
    return 0;
}
