int main(void) {
    int *p = (int *)5;
    return *p; // BUG fatal-signal: follows `p` to an address that the program may not use
}
