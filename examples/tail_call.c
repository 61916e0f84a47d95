// stackstep: --title 'A tail call' --no-primer -O2
//: When a call is the last thing that a function does, the optimizer turns it into a jump. These
//: two functions call each other three times, and the stack never grows.

__attribute__((noinline)) int is_odd(unsigned n);

__attribute__((noinline)) int is_even(unsigned n) {
    return n == 0 ? 1 : is_odd(n - 1);
}

int is_odd(unsigned n) {
    return n == 0 ? 0 : is_even(n - 1);
}

int main(void) {
    volatile unsigned n = 3;
    return is_even(n) + 10;
}
