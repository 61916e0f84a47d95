// stackstep: --title 'ARM: register lists, lr and conditions' --arch arm
//: ARM saves and restores a whole list of registers in one instruction. `divides` calls a routine
//: to divide, so it pushes `lr` and later pops it into `pc`. `twice` is a leaf, and returns with
//: `bx lr`. A comparison becomes 0 or 1 without a jump: of two moves, only one acts.

int twice(int n) {
    return 2 * n;
}

int divides(int d, int n) {
    return n % d == 0;
}

int main(void) {
    return divides(3, twice(6));
}
