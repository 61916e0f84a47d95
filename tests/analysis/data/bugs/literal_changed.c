int main(void) {
    char *s = "hello";
    s[1] = 'a'; // BUG read-only-write: the string literal `"hello"`
    return 0;
}
