// stackstep: --level source --title 'Pointers'
//: A pointer is a variable that says where another variable is. In the pictures it is an arrow.

void twice(int *p) {
    //: `p` is a copy of the caller's pointer, but it leads to the caller's own variable.
    *p = *p * 2;
}

int main(void) {
    int a = 3;
    int b = 10;
    //: `&a` means "where `a` is".
    int *p = &a;
    //: `*p` follows the arrow. This changes `a`, and leaves `p` as it is.
    *p = 4;
    //: Without the star, it is the arrow that changes.
    p = &b;
    twice(p);
    //: A pointer is a variable too, so another pointer can point to it.
    int **pp = &p;
    *pp = &a;
    return *p - 4;
}
