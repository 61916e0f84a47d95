#define COUNT 3

int before[2] = {7, 7};
int values[COUNT] = {3, 1, 2};

void insert(int *a, int count) {
    int key = a[1], j = 0;
    while (a[j] > key && j >= 0) // BUG out-of-bounds-read: `values[-1]`, before the start of `values`
        j--;
}

int main(void) {
    before[0] = 0;
    insert(values, COUNT);
    return 0;
}
