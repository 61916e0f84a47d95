static int *make(void) {
    int x = 5;
    return &x; // BUG dangling-pointer: `x`
}

int main(void) {
    int *p = make();
    return *p;
}
