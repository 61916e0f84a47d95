/* A writer waits for room, and is killed once nobody reads. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char block[100000];

int main(void) {
    int ends[2], status;
    long total = 0;
    pipe(ends);
    if (fork() == 0) {
        close(ends[0]);
        for (;;)
            write(ends[1], block, sizeof block);
    }
    close(ends[1]);
    while (total < 250000)
        total += read(ends[0], block, 250000 - total < 50000 ? 250000 - total : 50000);
    close(ends[0]);
    wait(&status);
    printf("%ld %d\n", total, WTERMSIG(status));
    return 0;
}
