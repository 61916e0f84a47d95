#include <stdio.h>

struct file { long long size; };

int main(void) {
    struct file files[1] = {{5000000000}};
    printf("%d bytes\n", files[0].size); // BUG format-mismatch: `files[0].size`, has the type `long long
    return 0;
}
