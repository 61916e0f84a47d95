// with: --cc gcc
// says: A floating-point result comes back in `xmm0`
// says: The first floating-point argument, and a floating-point result
// never: integer or pointer argument
// never: Integer and pointer arguments
// with: --registers r12
// says: This run does not use it
double half(double x) { return x / 2; }
int main(void) { double h = half(5.0); return h == 2.5 ? 0 : 1; }
