double half(double x) { return x / 2; }
int main(void) { double h = half(5.0); return h == 2.5 ? 0 : 1; }
