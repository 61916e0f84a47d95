/* Options: --arch arm -O2 */
/* A base that moves with its load, and comments on registers whose low bytes have no name. */
volatile int first, second = 9;
int list[] = {300, -200, 100, 0};
__attribute__((noinline)) int mix(const int *at) {
    int sum = 0;
    while (*at)
        sum = (sum * 7 + *at++) ^ sum >> 2;
    return (unsigned char)(sum * sum) * (signed char)(sum * 3 >> 1);
}
int main(void) {
    first = 5;
    return mix(list) & 1;
}
