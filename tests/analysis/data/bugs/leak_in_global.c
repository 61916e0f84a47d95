#include <stdlib.h>
#include <string.h>

char *cache;

void remember(const char *text) {
    cache = strdup(text); // BUG memory-leak: overwrote `cache`
}

int main(void) {
    remember("one");
    remember("two");
    free(cache);
    return 0;
}
