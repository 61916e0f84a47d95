/* Options: --arch arm64 -O2 */
/* A signed comparison with a constant that is shown in hexadecimal, and has its top bit set. */
volatile int source = 5, result;
int main(void) {
    if ((int)__builtin_bswap32(source) > -1500000000)
        result = 1;
    return 0;
}
