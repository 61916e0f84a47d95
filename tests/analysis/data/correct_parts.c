/* Pointers that start at a member or a row and rightly leave it, and library calls that rightly
 * stop short of the length that they are given. */
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct record {
    int key[3];
    int count;
    char name[4];
    char rest[4];
    long tail[2];
};

static int count_of(int *key) {
    return ((struct record *)key)->count;
}

static int rest_of(char *name) {
    struct record *record = (struct record *)(name - offsetof(struct record, name));
    int total = 0;
    for (int i = 0; i < 4; i++)
        total += record->rest[i];
    return total;
}

static int sum_bytes(void *start, size_t size) {
    unsigned char *at = start;
    int total = 0;
    while (size--)
        total += *at++;
    return total;
}

static int sum(int *numbers, int count) {
    int total = 0;
    for (int *at = numbers; at < numbers + count; at++)
        total += *at;
    return total;
}

static int whole_and_part(struct record *record, int *key) {
    return sum((int *)record, 4) + key[2];
}

/* With no scalar below them, an array is the first thing in the frame. */
static int pick(int i) {
    int low[2] = {1, 2}, high[2] = {3, 4};
    struct {
        int x, y;
    } points[2] = {{5, 6}, {7, 8}};
    return low[i] + high[i] + points[i].y;
}

int main(void) {
    struct record one = {{1, 2, 3}, 4, "abc", "def", {5, 6}}, *many = calloc(2, sizeof *many);
    int matrix[3][2] = {{1, 2}, {3, 4}, {5, 6}};
    int total = count_of(one.key) + rest_of(one.name) + sum_bytes(one.key, 16) +
                sum(matrix[0], 6) + sum(matrix[1], 2) + whole_and_part(&one, one.key);

    char names[4][4] = {"ab", "cd", "ef", "gh"};
    memmove(names[1], names[2], 2 * sizeof names[0]);
    memset(many->key, 0, sizeof *many);
    strcpy(many->name, "abc");
    char *end = many->name;
    while (*end)
        end++;
    total += (int)(end - many->name);
    total += pick(0) + pick(1);
    int *number = one.key;
    number = &one.count;
    total += *number;

    char tag[3] = {'a', 'b', 'c'};
    size_t plenty = (size_t)total;
    total += !strncmp(tag, "axcdef", plenty) + !memchr(tag, 'b', plenty) + strncmp(tag, "abc", 3);
    int exponent, largest = INT_MAX;
    frexp(total, &exponent);
    if (largest - 1 < largest)
        total += exponent;

    long long wide = 1LL << 32;
    total += (int)(total / wide);

    FILE *first = fopen("a.txt", "w");
    fclose(first);
    FILE *second = fopen("b.txt", "w");
    fputs("x", second);
    fclose(second);
    free(many);
    return total == 0;
}
