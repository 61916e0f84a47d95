// with: --steps scribble:enter..line:13 | --steps scribble:ready
// says: stale: make
// says: value=7
// never: stale: scribble
int *make(void) {
    int value = 7;
    int *where = &value;
    return where;
}

void scribble(void) {
    int a, b, c;
    a = 111;
    b = 222, c = 333;
}

int main(void) {
    int *p = make();
    scribble();
    return *p == 7;
}
