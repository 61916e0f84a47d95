#define COLUMNS 3

int total(int *row, int n) {
    int sum = 0;
    for (int i = 0; i <= n; i++)
        sum += row[i]; // BUG out-of-bounds-read: `m[1][3]`, past the end of the 12 bytes of `main`'s `m[1]`
    return sum;
}

int main(void) {
    int m[3][COLUMNS] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    return total(m[1], COLUMNS);
}
