#include <stdio.h>

int main(void) {
    int age;
    sscanf("42", "%d", age); // BUG format-mismatch: put `&` before its name
    return 0;
}
