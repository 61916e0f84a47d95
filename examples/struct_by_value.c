// stackstep: --title 'A struct by value' --no-primer
//: Passing a struct copies it. A small one is copied into registers; a large one is copied onto the
//: stack, and comes back through a pointer that the source never shows.

struct point {
    int x, y;
};

struct box {
    long width, height, depth;
};

int across(struct point p) {
    return p.x + p.y;
}

struct box taller(struct box b) {
    //: This changes the copy. `main`'s `small` is untouched.
    b.height += 10;
    return b;
}

int main(void) {
    struct point corner = {3, 4};
    struct box small = {1, 2, 3};
    //: Both members of `corner` fit in one 8-byte register.
    int distance = across(corner);
    //: 24 bytes are too many for registers.
    struct box large = taller(small);
    return distance + (int)large.height;
}
