#include <stdio.h>
#include <string.h>

int total = 3;
static char name[16];

__attribute__((noinline)) int count(const char *text, int wanted) {
    int found = 0;
    for (; *text; text++)
        switch (*text) {
        case 'a':
            found += wanted;
            break;
        case 'b':
            fputs(text, stdout);
            break;
        default:
            total++;
        }
    return found;
}

int main(int argc, char **argv) {
    strcpy(name, argv[0]);
    sscanf(name, "%d", &total);
    return count(name, argc) + total;
}
