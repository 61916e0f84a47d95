int length(const char *s) {
    int n = 0;
    while (s[n]) // BUG out-of-bounds-read: `word[5]`
        n++;
    return n;
}

int main(void) {
    char word[5] = "hello";
    return length(word) < 5;
}
