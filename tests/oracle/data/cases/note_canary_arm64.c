/* Options: --arch arm64 --cflags=-fstack-protector-all */
#include <string.h>
void greet(const char *s) { char buf[8]; strcpy(buf, s); }
int main(void) { greet("hi"); return 0; }
