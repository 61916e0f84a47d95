// stackstep: --title 'The same overflow, with a canary' --no-primer
// stackstep: --cflags -fstack-protector-strong
//: The stack protector cannot prevent an overflow. It puts a known value in the overflow's path and
//: checks it before returning, so the program stops before it can use a forged return address.

#include <string.h>

void greet(const char *visitor) {
    char name[8];
    strcpy(name, visitor);
}

int main(void) {
    greet("AAAAAAAABBBBBBBBCCCCCCC");
    return 0;
}
