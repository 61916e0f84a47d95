// stackstep: --level source --title 'Arrays and strings'
//: An array is a row of cells. A string is an array of `char` with `'\0'` after its last letter.
//: `char *` and `char []` are used alike, but they are not the same thing.

int length(const char *s) {
    //: The function got no copy of the array, only a pointer to its first cell.
    const char *end = s;
    while (*end != '\0')
        end++;
    //: The difference of two pointers is the number of cells between them.
    return end - s;
}

int main(void) {
    //: `literal` is only an arrow. The text lies elsewhere, and may not be changed.
    const char *literal = "cat";
    //: `word` is four cells of `main`'s own, which start as a copy of the text.
    char word[] = "cat";
    word[0] = 'b';
    //: `word + 2` is the same as `&word[2]`.
    char *last = word + 2;
    *last = 'r';
    int n = length(word);
    return literal[n];
}
