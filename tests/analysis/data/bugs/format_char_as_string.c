#include <stdio.h>

int main(void) {
    char grade = 'A';
    printf("Grade %s\n", grade); // BUG format-mismatch: argument 2, `grade`, is no pointer
    return 0;
}
