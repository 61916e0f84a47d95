#include <stdio.h>
#include <stdlib.h>

struct pair {
    int first;
    short second;
};

int total = 3;

__attribute__((noinline)) int add(struct pair *to, char step, double scale) {
    to->first += step;
    return to->first * scale;
}

int main(void) {
    struct pair pair = {1, 2};
    char text[8] = "hi";
    int *block = malloc(8);
    block[1] = -7;
    for (int i = 0; i < 2; i++)
        total += add(&pair, text[i], 1.5);
    printf("%d %s\n", total, text);
    free(block);
    return total > 5;
}
