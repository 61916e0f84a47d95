#include <stdlib.h>
#include <string.h>
void sort(int *a, int n) {
    if (n < 2) return;
    int *left = a, *middle = a + n / 2, *right = middle, *end = a + n;
    sort(left, n / 2);
    sort(right, n - n / 2);
    int *merged = malloc(n * sizeof *a);
    for (int k = 0; k < n; k++)
        merged[k] = right == end || (left < middle && *left < *right) ? *left++ : *right++; //@merge
    memcpy(a, merged, n * sizeof *a);
    free(merged);
}
int main(void) {
    int numbers[] = {38, 27, 43, 3, 9};
    sort(numbers, 5);
    return 0; //@built
}
