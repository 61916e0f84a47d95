// stackstep: --title 'More arguments than registers' --no-primer
//: Six arguments fit in registers. The seventh and the eighth are pushed by the caller, and the
//: callee reaches up past its own return address to read them.

int ends(int a, int b, int c, int d, int e, int f, int g, int h) {
    //: `a` was spilled below the frame's base, but `g` and `h` lie above it, where `main` left them.
    return a + g + h;
}

int main(void) {
    return ends(1, 2, 3, 4, 5, 6, 70, 80);
}
