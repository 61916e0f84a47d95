// stackstep: --title 'A buffer overflow' --no-primer
//: An array is filled from its lowest address upward, and above it lie the saved frame pointer and
//: the return address. Nothing in the processor stops a copy that runs too far.

#include <string.h>

void greet(const char *visitor) {
    char name[8];
    //: `strcpy` copies until it meets a zero byte. It has no idea how large `name` is.
    strcpy(name, visitor);
    //: The damage is done, but nothing fails until the function tries to leave.
}

int main(void) {
    greet("AAAAAAAABBBBBBBBCCCCCCC");
    return 0;
}
