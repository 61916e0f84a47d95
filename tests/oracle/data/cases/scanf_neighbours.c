/* Options: --stdin in.txt */
#include <stdio.h>
int main(void) {
    char name[8];
    int age;
    scanf("%s %d", name, &age);
    return age;
}
