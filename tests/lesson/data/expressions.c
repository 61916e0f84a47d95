/* The everyday constructs of C, each in a function of its own. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

struct node {
    int value;
    struct node *next;
    short tags[3];
};

enum color { RED, GREEN, BLUE };

int counter = 3;
long table[4] = {10, 20, 30, 40};

APART int arithmetic(int a, int b) {
    int sum = a + b * 3;
    sum -= a / b + a % b;
    sum += a / 7 + (a << 2) + (b >> 1);
    sum ^= ~a & (b | 0x10);
    return -sum;
}

APART unsigned long mixed(unsigned u, signed char c, unsigned char byte, short s) {
    unsigned long wide = u;
    wide += c * 2 + byte;
    c++;
    byte -= 200;
    wide += (unsigned)c >> 4;
    wide *= s;
    return wide / u + (u > 7) + (c < byte);
}

APART int arrays(int n) {
    int line[5];
    int grid[2][3];
    for (int i = 0; i < 5; i++)
        line[i] = i * n;
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 3; column++)
            grid[row][column] = line[row + column];
    int k = 1;
    line[k++] = grid[1][2];
    return line[k - 1] + (int)table[k];
}

APART int list(struct node *head) {
    int total = 0;
    for (struct node *at = head; at != NULL; at = at->next)
        total += at->value + at->tags[1];
    return total;
}

APART void upper(char *text) {
    while (*text) {
        if (*text >= 'a' && *text <= 'z')
            *text -= 32;
        text++;
    }
}

APART double reals(double x, float y, long double z) {
    double mean = (x + y) / 2;
    if (mean > x)
        mean = -mean;
    return mean * (int)z + (double)(z / 4);
}

APART int choose(enum color color, bool loud) {
    switch (color) {
    case RED:
        return 1;
    case GREEN:
        return loud ? 20 : 2;
    default:
        return counter++;
    }
}

int main(void) {
    struct node last = {2, NULL, {1, 2, 3}};
    struct node *first = malloc(sizeof *first);
    char word[8];
    *first = last;
    first->next = &last;
    strcpy(word, "hi!");
    upper(word);
    int total = arithmetic(counter + 20, counter) + arrays(counter) + list(first);
    total += (int)mixed(counter * 3, -counter, 250, counter) + choose(counter - 2, total > 0);
    printf("%s %d %.1f\n", word, total, reals(counter, 4.5F, 6));
    free(first);
    return 0;
}
