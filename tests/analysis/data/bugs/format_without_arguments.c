#include <stdio.h>

int main(void) {
    printf("%d%% sure\n", 100);
    printf("100% done\n"); // BUG format-mismatch: more arguments than this call passes
    return 0;
}
