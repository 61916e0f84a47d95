// Each function is the nearest thing to a note's case that is not one, or the case itself.
// with: --steps exact --cc clang
// has: note.frame-pointer note.return-address
// lacks: note.rounding note.rounding-uneven note.realign note.variable-frame
// lacks: note.no-frame-pointer note.recursion note.unaligned-call note.canary note.leaf
// lacks: note.canary-below-caller note.link-saved note.inlined note.register-variable
// with: --steps leaf --cflags=-mno-red-zone
// has: note.spill
// lacks: note.red-zone note.callee-saved
// with: --steps leaf
// has: note.red-zone
// with: --steps leaf --arch arm64
// has: note.leaf
// lacks: note.link-saved note.frame-pointer note.red-zone note.no-frame-pointer
// with: --steps crowded --arch arm -O2
// says: the return address on the stack
// lacks: note.leaf note.link-saved
// with: --steps early --arch arm64 -O2
// has: note.leaf
// with: --steps compare --arch i386
// has: note.x87
// lacks: note.flags note.spill
// with: --steps compare
// has: note.flags
// lacks: note.x87
volatile int in[6] = {1, 2, 3, 4, 5, 6};
__attribute__((noinline)) int leaf(int n) { return n + 1; }
__attribute__((noinline)) int exact(void) {
    int a = leaf(1), b = 2, c = 3, d = 4;
    return a + b + c + d;
}
__attribute__((noinline)) int crowded(void) {
    int a = in[0], b = in[1], c = in[2], d = in[3], e = in[4], f = in[5];
    return (a * f + b * e) ^ (c * d + a + b + e);
}
__attribute__((noinline)) int compare(double a, double b) { return a < b; }
__attribute__((noinline)) int early(int n) { return n ? leaf(n) * 2 : 0; }
int main(void) { return early(in[0] - 1) + exact() + crowded() + compare(1, 2) - 38; }
