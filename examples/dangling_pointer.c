// stackstep: --title 'A dangling pointer' --no-primer
//: A pointer can outlive the variable that it points to. It still holds the same address, but the
//: next call builds its own frame there.

int *make(void) {
    int value = 7;
    int *where = &value;
    //: `value` ends with this call. Its address does not.
    return where;
}

void scribble(void) {
    int a = 111, b = 222, c = 333;
    (void)a, (void)b, (void)c;
}

int main(void) {
    int *p = make();
    scribble();
    //: `p` has not changed, but what it points to has.
    return *p == 7;
}
