/* A shared mapping is the one thing that a fork does not copy. */
#include <sys/mman.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int own = 0;
    for (int i = 0; i < 2; i++) {
        if (fork() == 0) {
            *shared += 21;
            own++;
            return 0;
        }
        wait(NULL);
    }
    printf("%d %d\n", *shared, own);
    return 0;
}
