// with: --arch arm64 --cflags=-fstack-protector-all --steps greet
// says: own return address lies below them
// never: between the buffers and the return address
// with: --cflags=-fstack-protector-all
// says: between the buffers and the return address
// with: --arch mips --cflags=-fstack-protector-all
// says: if the canary is intact
// never: and the canary is
// with: --arch arm64 --cflags=-mbranch-protection=standard
// says: Sign the return address in `x30`
// says: Check the signature
// never: `hint`
#include <string.h>
void greet(const char *s) { char buf[8]; strcpy(buf, s); }
int main(void) { greet("hi"); return 0; }
