/* With an argument, it prints the kernel's own map at the point where stackstep draws its. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

const int limit = 7;
int counter = 1;
const char *const names[] = {"first", "second"};
__attribute__((aligned(4096))) char sealed[4096];

int main(int argc, char **argv) {
    char *block = malloc(24), *gone = malloc(8);
    void *code = mmap(0, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    free(gone);
    mprotect(sealed, sizeof sealed, PROT_READ);
    FILE *maps = argc > 1 ? fopen("/proc/self/maps", "r") : NULL; /* line 16 */
    for (int c; maps && (c = getc(maps)) != EOF;)
        putchar(c);
    free(block);
    return !code;
}
