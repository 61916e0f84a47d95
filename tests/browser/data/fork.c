#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int *cell = calloc(1, sizeof *cell);
    if (fork() == 0) {
        *cell = 2;
        exit(0);
    }
    wait(NULL);
    free(cell);
    return 0;
}
