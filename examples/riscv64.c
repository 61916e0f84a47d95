// stackstep: --title 'RISC-V: ra, s0 and the frame' --arch riscv64
//: A RISC-V call leaves its return address in `ra`. `larger` calls nothing, so it leaves it there;
//: `largest` makes calls, so it saves `ra` beside the caller's `s0`. There are no flags: a branch
//: compares two registers itself.

long larger(long a, long b) {
    return a > b ? a : b;
}

long largest(long a, long b, long c) {
    if (c < 0)
        return larger(a, b);
    return larger(larger(a, b), c);
}

int main(void) {
    return largest(4, 9, 7);
}
