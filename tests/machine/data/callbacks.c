// Every way in from the C library. Exits with 5.
#include <stdio.h>
#include <stdlib.h>

static int ready;

__attribute__((constructor)) static void before(void) {
    ready = 1;
}

__attribute__((destructor)) static void last(void) {
    puts("last");
}

static void after(void) {
    printf("after %d\n", ready);
}

static int compare(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

int main(void) {
    int numbers[] = {4, 9, 1};
    atexit(after);
    qsort(numbers, 3, sizeof numbers[0], compare);
    return numbers[0] + numbers[1] * ready;
}
