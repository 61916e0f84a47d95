int main(void) {
    int counts[3];
    for (int i = 0; i < 3; i++)
        counts[i]++; // BUG uninitialized-read: computes with `counts[0]`
    return 0;
}
