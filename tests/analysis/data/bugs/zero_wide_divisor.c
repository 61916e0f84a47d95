int main(void) {
    long long total = 5, count = 0;
    return (int)(total % count); // BUG division-by-zero: This line divides by `count`, which is 0.
}
