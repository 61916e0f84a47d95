#include <string.h>
int main(void) {
    char *s = "ab", *t = "abc";
    return strlen(s) > strlen(t);
}
