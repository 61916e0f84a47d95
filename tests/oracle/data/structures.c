/* Every kind of source-level sentence, for the oracle to hold to gdb. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)

struct node { int key; struct node *next; };

struct node *push(struct node *head, int key) {
    struct node *n = malloc(sizeof *n);
    n->key = key;
    n->next = head;
    return n;
}

int sum(const struct node *n) {
    if (!n) return 0;
    return n->key + sum(n->next);
}

void twice(int *p) { *p *= 2; }

int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
    int v[3] = {7, 2, 5}, total = 0;
    char word[] = "hi"; const char *rest = "yo";
    struct node *list = NULL;
    for (int i = 0; i < 3; i++) {
        if (v[i] > 6 && i == 0) continue;
        list = push(list, v[i]);
    }
    total = sum(list);
    twice(&total);
    SWAP(v[0], v[1]);
    qsort(v, 3, sizeof *v, compare);
    for (int *p = v; p < v + 3; p++)
        total += *p;
    switch (v[1]) {
    case 2: word[0] = 'x'; break;
    case 5: word[0] = 'H'; break;
    }
    rest++;
    while (list) {
        struct node *next = list->next;
        free(list);
        list = next;
    }
    printf("%s %s %d\n", word, rest,
           total);
    return total == 28;
}
