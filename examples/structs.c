// stackstep: --level source --title 'Structs'
//: A struct is one box with named members. Unlike an array, it is copied whole by `=` and by a call.

struct point {
    int x, y;
};

void move_copy(struct point p) {
    //: This `p` is a copy, and the change ends with the call.
    p.x += 10;
}

void move(struct point *p) {
    //: `p->x` is short for `(*p).x`: follow the arrow, then pick the member.
    p->x += 10;
}

int main(void) {
    struct point a = {1, 2};
    //: `b` gets members of its own.
    struct point b = a;
    b.y = 7;
    move_copy(a);
    move(&a);
    return a.x - 11;
}
