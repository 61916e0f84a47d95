// with: --level source
// says: m*●
// never: m &a
int corner(int n, int m[n][n]) {
    return m[1][1];
}
int main(void) {
    int a[2][2] = {{1, 2}, {3, 4}};
    return corner(2, a);
}
