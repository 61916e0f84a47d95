/* One bug after another, for the oracle to check what the warnings say. */
#include <stdio.h>
#include <stdlib.h>

int table[2] = {1, 2};
int after = 9;

int share(int *total, int people) {
    return *total / people;
}

int main(void) {
    int unset, i = 2;
    double price = 0.5;
    int *p = malloc(8), *q = malloc(12);
    i = table[i];
    unset++;
    p = q;
    free(p);
    i = *q;
    printf("%d\n", price);
    return share(&after, 0);
}
