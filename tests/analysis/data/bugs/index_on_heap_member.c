#include <stdlib.h>

struct user {
    char name[4];
    int age;
};

int main(void) {
    struct user *u = calloc(1, sizeof *u);
    u->name[4] = 'x'; // BUG out-of-bounds-write: `heap#1->name[4]`, past the end of `heap#1->name`, over `heap#1->age`
    free(u);
    return 0;
}
