int main(void) {
    long long power = 1;
    for (int i = 0; i < 19; i++)
        power *= 10; // BUG signed-overflow: The exact result is 10000000000000000000, but the largest `long long`
    return power < 0;
}
