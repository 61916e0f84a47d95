/* Options: --arch mips --cc clang */
/* The low half of the quotient happens to equal `(unsigned short)n / 3`; the rest does not. */
int main(void) {
    short n = -1;
    unsigned rest = (unsigned)n % 3;
    return rest;
}
