#include <stdio.h>
#include <string.h>

struct pupil { char name[4]; int age; };

int main(void) {
    struct pupil p = {.age = 33};
    strncpy(p.name, "Margaret", sizeof p.name);
    puts(p.name); // BUG out-of-bounds-read: within the 4 bytes of `p.name`
    return 0;
}
