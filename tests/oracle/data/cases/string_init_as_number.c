int main(void) {
    char word[] = "hello";
    return word[0];
}
