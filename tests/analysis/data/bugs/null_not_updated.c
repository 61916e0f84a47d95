#include <stdlib.h>

void allocate(int *p) {
    static int room[4];
    p = room;
}

int main(void) {
    int *numbers = NULL, i = 2;
    allocate(numbers);
    numbers[i] = 1; // BUG null-pointer: `numbers` got that value on line 9.
    return 0;
}
