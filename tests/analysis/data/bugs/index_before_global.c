int first = 9;
int steps[4] = {1, 2, 4, 8};

int main(void) {
    int sum = 0;
    for (int i = 0; i < 4; i++)
        sum += steps[i] - steps[i - 1]; // BUG out-of-bounds-read: read `steps[-1]`, before the start
    return sum;
}
