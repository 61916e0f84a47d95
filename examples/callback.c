// stackstep: --title 'A qsort callback' --no-primer
//: `qsort` knows how to sort but not how to compare, so it calls back into the program. For a while
//: the stack holds our frame, then the library's, then ours again.

#include <stdlib.h>

int compare(const void *a, const void *b) {
    const int *first = a, *second = b;
    return *first - *second;
}

int main(void) {
    int numbers[3] = {30, 10, 20};
    qsort(numbers, 3, sizeof numbers[0], compare);
    return numbers[0];
}
