#include <stdio.h>

void multiply(int a[2][2], int b[2][2], int product[2][2]) {
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) {
            product[i][j] = 0;
            for (int k = 0; k < 2; k++)
                product[i][j] += a[i][k] * b[k][j];
        }
}

int trace(int m[][3], int n) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += m[i][i];
    return sum;
}

int main(void) {
    int a[2][2] = {{1, 2}, {3, 4}}, square[2][2];
    int magic[3][3] = {{2, 7, 6}, {9, 5, 1}, {4, 3, 8}};
    multiply(a, a, square);
    printf("%d %d\n", square[1][1], trace(magic, 3));
    return 0;
}
