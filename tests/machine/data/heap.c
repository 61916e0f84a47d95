// Blocks from the allocator and from functions that call it. Exits with 12.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct big {
    long words[40];
};

char label[8];

int main(void) {
    struct big zeros = {{0}}, copy = zeros;
    int *numbers = calloc(2, sizeof *numbers);
    numbers[1] = 9;
    numbers = realloc(numbers, 400);
    char *name = strdup("abc");
    snprintf(label, sizeof label, "%s%d", name, numbers[1]);
    int result = numbers[1] + numbers[0] + (int)strlen(label) - 1 + (int)copy.words[39];
    free(name);
    free(numbers);
    return result;
}
