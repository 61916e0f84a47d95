#define SIZE 4
int scores[SIZE] = {1, 2, 3, 4};
int total = 10;

int main(void) {
    scores[SIZE] = 5; // BUG out-of-bounds-write: over `total`. The last element is `scores[3]`
    return total;
}
