/* Options: -O2 */
#include <stdio.h>
int a[4], b[4];
int main(void) {
    for (int i = 0; i < 4; i++)
        printf("%d\n", a[i]);
    for (int i = 0; i < 4; i++)
        printf("%d\n", b[i]);
    return 0;
}
