#include <string.h>
int main(void) {
    const char *names[] = {"Ada", "日本語", "<b>`x`"};
    char rows[2][6] = {"one", "two"};
    char *copy = strdup(names[0]);
    const char *p = names[0];
    while (*p) p++; //@walk
    int größe = rows[0][0] + copy[0];
    return größe < 0; //@built
}
