int main(void) {
    long long terabyte = 1 << 40; // BUG invalid-shift: shifts 1 by 40 places
    return terabyte > 0;
}
