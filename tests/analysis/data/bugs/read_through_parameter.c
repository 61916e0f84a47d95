#include <stdio.h>

void sort(int *a, int n) {
    for (int j = 0; j < n; j++)
        if (a[j] > a[j + 1]) // BUG out-of-bounds-read: `v[3]`, past the end of the 12 bytes of `main`'s `v`
            printf("swap %d\n", j);
}

int main(void) {
    int v[3] = {1, 2, 3};
    sort(v, 3);
    return 0;
}
