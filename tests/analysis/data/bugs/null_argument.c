#include <stdlib.h>

int main(int argc, char **argv) {
    return atoi(argv[argc]); // BUG null-pointer: argument 1, `argv[argc]`, is a null pointer
}
