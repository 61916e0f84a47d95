/* A variable of every type, all alive at the call of `stop`. */
#include <alloca.h>
#include <complex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum color { RED, GREEN };
struct node {
    int value;
    struct node *next;
};
struct record {
    char tag;
    int n;
    char name[4];
};

int counter, untouched, table[3] = {1, 2, 3};

int triple(int v) {
    return 3 * v;
}

void stop(void) {
}

int main(int argc, char **argv) {
    enum color color = GREEN, odd = 7;
    bool flag = true;
    char letter = 'k', newline = '\n';
    unsigned char small = 200;
    short negative = -5;
    unsigned long long largest = -1;
    float tenth = 0.1f;
    double third = 1.0 / 3, hundred = 100, vast = 1e100;
    long double wide = 0.1L;
    double complex z = 1.5 - 2 * I;
#ifdef __SIZEOF_INT128__
    __int128 huge = -((__int128)1 << 100);
#endif
    char buf[12] = "hi", partial[4], *inside = buf + 3, *found = strchr(buf, 'i');
    unsigned char bytes[3] = {1, 2, 3};
    partial[0] = 'a';
    int x = 5, unset, *to_unset = &unset, *to_x = &x, *nothing = NULL, *global = table + 1;
    int grid[2][2] = {{1, 2}, {3, 4}}, *past = grid[1] + 2, (*row)[2] = grid + 1;
    struct record record = {'r', 7, "ab"};
    int *member = &record.n;
    const char *literal = "hello", *name = argv[0];
    int (*function)(int) = triple;
    struct node *list = malloc(sizeof *list);
    list->value = 1;
    list->next = malloc(sizeof *list);
    list->next->next = NULL;
    long address = (long)list, shifted = address >> 4;
    FILE *stream = stdout;
    int *taken = alloca(argc * 8);
    taken[1] = 9;
    int many[1000], *middle = &many[300];
    *middle = 1;
    counter++;
    {
        int x = 6;
        stop();
    }
    return 0;
}
