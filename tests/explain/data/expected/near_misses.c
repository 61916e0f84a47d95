// Each of these notes was once given for this program, of which it is false.
// with: --cc gcc
// never: The optimizer keeps a variable
// never: registers carry integer arguments
// with: --steps aligned
// never: keeps one fixed offset
// with: --arch i386
// never: The argument arrived in a register
// with: --arch arm64 --steps framed
// never: the next call would overwrite that
struct big { long a, b, c; };
int narrow(char c) { register int r = c; return r + 1; }
long floats(double a, double b, double c, double d, double e, double f, struct big s) { return s.a; }
int aligned(void) { _Alignas(64) int x[2]; x[0] = 1; return *(volatile int *)x; }
void *framed(void) { return __builtin_frame_address(0); }
int main(void) {
    struct big s = {1, 2, 3};
    framed();
    return narrow(1) + floats(1, 2, 3, 4, 5, 6, s) + aligned();
}
