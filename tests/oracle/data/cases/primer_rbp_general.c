/* Options: -O1 */
__attribute__((noinline)) int f(int x) { return x + 1; }
__attribute__((noinline)) int g(int a, int b) { int p = f(a); int q = f(b); return p * q + b; }
int main(void) { return g(2, 3) - 15; }
