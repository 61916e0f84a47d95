#include <stdio.h>

int main(void) {
    FILE *first = fopen("a.txt", "w"), *second = fopen("b.txt", "w");
    fclose(first);
    fclose(second);
    fprintf(first, "%d", 1); // BUG dangling-pointer: The file was closed on line 5.
    return 0;
}
