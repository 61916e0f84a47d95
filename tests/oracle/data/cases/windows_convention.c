__attribute__((ms_abi, noinline)) long five(long a, long b, long c, long d, long e) { return a + 2*b + 3*c + 4*d + 5*e; }
int main(void) { return five(1, 2, 3, 4, 5) == 55 ? 0 : 1; }
