#include <stdlib.h>
#include <string.h>
int main(void) {
    const char *name = "hello";
    char *copy = malloc(strlen(name));
    strcpy(copy, name);
    free(copy);
    return 0;
}
