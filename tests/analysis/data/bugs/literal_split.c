#include <string.h>

int main(void) {
    char *line = "a,b";
    strtok(line, ","); // BUG read-only-write: `strtok` tried to change the string literal `"a,b"`
    return 0;
}
