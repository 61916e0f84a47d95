// with: --arch i386
// says: arg2=5000000000
// says: It sets `b` to `"abc"`
#include <stdio.h>
#include <string.h>
int main(void) {
    char b[8];
    strncpy(b, "abc", sizeof b);
    printf("%lld %.1f %s\n", 5000000000LL, 2.5, b);
    return 0;
}
