// with: --cc gcc | --arch arm64
// says: in `word`
// says: invalid shift
// never: Carry out
int main(void) {
    const char *words = "no\0no", *word = words;
    word = word + 3;
    int one = 1, count = 33;
    int shifted = one << count;
    return *word + shifted;
}
