// with: --cc gcc | --cc clang | --arch i386 | --arch arm64
// says: Call `f(2.5, 'a')`
int f(a, c) float a; char c; { return a + c; }
int main(void) { return f(2.5f, 'a'); }
