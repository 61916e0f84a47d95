#include <stdlib.h>
struct entry { const char *key; int count; struct entry *next; };
struct entry *buckets[5];
void add(const char *key) {
    struct entry **link = &buckets[key[0] % 5];
    while (*link) link = &(*link)->next;
    *link = malloc(sizeof **link);
    **link = (struct entry){key, 1, NULL}; //@added
}
int main(void) {
    add("ant"); add("bee"); add("fox"); add("dog"); add("kit");
    return 0; //@built
}
