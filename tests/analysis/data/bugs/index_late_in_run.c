int grid[3][4];

int main(void) {
    int sum = 0, column = 4;
    for (int i = 0; i < 200000; i++)
        sum ^= i;
    grid[0][column] = sum; // BUG out-of-bounds-write: `grid[0][4]`, past the end of `grid[0]`
    return 0;
}
