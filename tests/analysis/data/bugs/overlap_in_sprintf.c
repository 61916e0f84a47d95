#include <stdio.h>

int main(void) {
    char line[32] = "a";
    sprintf(line, "%s, %d", line, 2); // BUG overlapping-copy: `sprintf` copied within `line`
    return 0;
}
