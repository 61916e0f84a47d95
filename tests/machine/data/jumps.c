// Leaves a callback by longjmp, then exits from inside a call. Exits with 7.
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf place;
static int handled;

static int escape(const void *a, const void *b) {
    longjmp(place, *(const int *)a + *(const int *)b);
}

static void after(void) {
    handled = 1;
}

int main(void) {
    int numbers[] = {3, 4};
    atexit(after);
    switch (setjmp(place)) {
    case 0:
        qsort(numbers, 2, sizeof numbers[0], escape);
        return 1;
    case 7:
        exit(7);
    }
    return 2;
}
