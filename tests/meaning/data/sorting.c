#include <stdio.h>

void swap(int *a, int *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
}

int partition(int a[], int low, int high) {
    int pivot = a[(low + high) / 2], i = low;
    swap(&a[(low + high) / 2], &a[high]);
    for (int j = low; j < high; j++) {
        if (a[j] < pivot)
            swap(&a[i++], &a[j]);
    }
    swap(&a[i], &a[high]);
    return i;
}

void quicksort(int a[], int low, int high) {
    if (low >= high)
        return;
    int middle = partition(a, low, high);
    quicksort(a, low, middle - 1);
    quicksort(a, middle + 1, high);
}

int search(const int a[], int n, int key) {
    int low = 0, high = n - 1;
    while (low <= high) {
        int middle = low + (high - low) / 2;
        if (a[middle] == key)
            return middle;
        else if (a[middle] < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -1;
}

int main(void) {
    int a[5] = {4, 9, 1, 7, 3};
    quicksort(a, 0, 4);
    printf("%d %d\n", search(a, 5, 7), search(a, 5, 2));
    return 0;
}
