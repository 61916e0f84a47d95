// stackstep: --title 'i386, byte for byte' --arch i386 --bytes --chain
//: On 32-bit x86 the arguments travel on the stack. This lesson shows each row's bytes as they lie
//: in memory, and follows the saved frame pointers from one frame to the next.

int scale(int length, int factor) {
    int product = length * factor;
    return product;
}

int main(void) {
    char unit[4];
    unit[0] = 'm';
    //: Two of `unit`'s four bytes are never written.
    unit[1] = '\0';
    int total = scale(300, 2);
    return total - 594;
}
