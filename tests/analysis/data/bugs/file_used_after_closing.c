#include <stdio.h>

int main(void) {
    FILE *file = fopen("scores.txt", "w");
    fclose(file);
    file = fopen("scores.txt", "a");
    fprintf(file, "%d\n", 1);
    fclose(file);
    fprintf(file, "%d\n", 2); // BUG dangling-pointer: The file was closed on line 8
    return 0;
}
