/* Options: --arch i386 */
#include <stdio.h>
#include <string.h>
int main(void) {
    char b[8];
    strncpy(b, "abc", sizeof b);
    printf("%lld %.1f %s\n", 5000000000LL, 2.5, b);
    return 0;
}
