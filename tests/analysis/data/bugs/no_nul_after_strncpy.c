#include <stdio.h>
#include <string.h>

int main(void) {
    char name[4];
    const char *full = "Margaret";
    strncpy(name, full, sizeof name);
    printf("%.3f %s!\n", 1.0, name); // BUG out-of-bounds-read: `printf` needs a string
    return 0;
}
