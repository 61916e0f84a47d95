/* Options: --arch i386 */
__attribute__((fastcall, noinline)) int fast(int a, int b, int c) { return a + 2*b + 3*c; }
__attribute__((regparm(3), noinline)) int reg3(int a, int b, int c) { return a - b - c; }
__attribute__((stdcall, noinline)) int callee_pops(int a, int b) { return a * b; }
int main(void) { return fast(1, 2, 3) + reg3(9, 4, 2) + callee_pops(6, 7) == 59 ? 0 : 1; }
