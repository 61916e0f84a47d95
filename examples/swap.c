// stackstep: --title 'Pointers and swap' --no-primer
//: A function gets copies of its arguments, so it cannot change its caller's variables unless it is
//: told where they are. A pointer is that: the address of a row in someone else's frame.

void swap(int *a, int *b) {
    //: Following a pointer takes two loads: first the pointer, then what it points to.
    int held = *a;
    //: This store lands in `main`'s frame.
    *a = *b;
    *b = held;
}

int main(void) {
    int left = 1;
    int right = 2;
    swap(&left, &right);
    return left;
}
