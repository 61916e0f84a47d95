int main(void) {
    double prices[2] = {1.5, 2.5};
    double total = 0;
    for (unsigned i = 0; i < sizeof prices; i++)
        total += prices[i]; // BUG out-of-bounds-read: `prices[2]`
    return 0;
}
