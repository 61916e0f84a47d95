/* Options: --arch riscv32 */
/* `wide` travels half in a7 and half on the stack. */
int last(int a, int b, int c, int d, int e, int f, int g, long long wide) {
    return wide >> 32;
}

int main(void) {
    int n = 3;
    return last(1, 2, 3, 4, 5, 6, 7, n > 2 ? 0x500000007 : -1);
}
