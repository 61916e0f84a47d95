struct account {
    int history[3];
    int balance;
};

int main(void) {
    struct account a = {{0}, 100};
    for (int i = 0; i <= 3; i++)
        a.history[i] = 0; // BUG out-of-bounds-write: `a.history[3]`, past the end of `a.history`, over `a.balance`
    return a.balance;
}
