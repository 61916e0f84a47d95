static int sum(int grid[][3]) {
    int total = 0;
    for (int j = 0; j <= 3; j++)
        for (int i = 0; i < 2; i++)
            total += grid[i][j]; // BUG out-of-bounds-read: read `m[0][3]`, past the end of `main`'s `m[0]`
    return total;
}

int main(void) {
    int m[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
    return sum(m);
}
