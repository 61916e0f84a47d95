#include <stdio.h>

int main(void) {
    char line[20];
    FILE *file = fopen("absent.txt", "r");
    fgets(line, sizeof line, file); // BUG null-pointer: argument 3, `file`, is a null pointer
    return 0;
}
