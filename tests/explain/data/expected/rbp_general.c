// with: -O1
// says: | `rbp` | Callee-saved
// never: The frame pointer
// never: Floating-point arguments
// never: `leave` takes down
// with: --arch arm64 --cc clang
// never: `stp x29, x30, [sp, #-32]!` lowers
// with: --arch i386
// says: its first argument is 8 bytes above
// says: Not every call in this run keeps to that
// with: --cc clang
// never: Not every call
__attribute__((noinline)) int f(int x) { return x + 1; }
__attribute__((noinline)) int g(int a, int b) { int p = f(a); int q = f(b); return p * q + b; }
int main(void) { return g(2, 3) - 15; }
