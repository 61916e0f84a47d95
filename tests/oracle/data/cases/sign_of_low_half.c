/* Options: --arch riscv64 --cc clang */
/* `lw` fills the register with the sign of a part that has only four bytes. */
int main(void) {
    long long n = 0x1cd400225;
    unsigned long moved = (unsigned)n << 8;
    return moved & 1;
}
