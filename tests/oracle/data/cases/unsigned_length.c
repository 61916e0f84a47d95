/* Options: --arch riscv64 --cc clang */
/* What is worked out from `strlen` is unsigned. */
#include <string.h>
char text[] = "stack";
int main(void) {
    _Bool differs = strlen(text) ^ -(long)text[1];
    return differs;
}
