#include <stdio.h>

int calls;

static void bump(int *counter, const char *why) {
    *counter += why[0] == 'u' ? 2 : -2;
    calls++;
}

int main(void) {
    char word[3] = "up";
    int level = -5;
    int *where = &level;
    bump(where, word);
    printf("%d\n", level);
    return 0;
}
