// stackstep: --title 'ARM64 and the link register' --arch arm64
//: An ARM64 call leaves its return address in a register. A function that calls nothing can keep it
//: there; one that makes calls must move it to the stack.

int square(int n) {
    return n * n;
}

int area(int side) {
    return 6 * square(side);
}

int main(void) {
    return area(2);
}
