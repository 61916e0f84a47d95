/* Options: --arch mips --cc clang */
/* `lwl` leaves bytes of the C library's in its register. */
#include <stdio.h>
struct __attribute__((packed)) { char tag; int number; } packed = {1, 0x01020304};
int main(void) {
    puts("hi");
    char text[] = "overflowing";
    packed.number += text[1];
    return packed.number & 1;
}
