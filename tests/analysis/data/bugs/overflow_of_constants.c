int main(void) {
    int year = 365 * 24 * 60 * 60 * 1000; // BUG signed-overflow: This build goes on with 1471228928
    return year < 0;
}
