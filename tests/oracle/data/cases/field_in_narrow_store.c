/* Options: --arch mips --cc clang */
/* The store that sets a bit-field writes fewer bytes than its register has. */
struct { char first; unsigned low : 3; int high : 9; char last; } own = {1, 2, -3, 4};
int main(void) {
    int n = -100;
    own.high = n;
    own.low = n;
    return own.last;
}
