int main(void) {
    int low = 1500000000, high = 2000000000;
    int middle = (low + high) / 2; // BUG signed-overflow: adds `low` (1500000000) and `high` (2000000000)
    return middle < 0;
}
