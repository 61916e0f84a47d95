#include <stdlib.h>
struct pair { const char *text; struct pair *link; int *place; long number; char word[4]; };
int main(void) {
    int cells[2] = {0};
    struct pair *a = calloc(1, sizeof *a), *b = calloc(1, sizeof *b);
    *a = (struct pair){PICK ? "an answer" : "no", PICK ? a : b, &cells[PICK], PICK * 123456789L, {'a' + PICK}}; //@pick
    return b == NULL;
}
