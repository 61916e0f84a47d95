// with: --cc gcc
// says: room for 56 bytes of `a` (its other 104 lie below `rsp`, in the red zone)
int leaf(int n) {
    int a[40];
    a[0] = n;
    a[39] = n + 1;
    return a[0] + a[39];
}
int main(void) { return leaf(2) - 5; }
