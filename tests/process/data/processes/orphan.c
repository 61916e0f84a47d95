/* A child outlives its parent. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int parent = getpid(), ends[2];
    char byte;
    pipe(ends);
    if (fork() != 0)
        return 2;
    close(ends[1]);
    read(ends[0], &byte, 1);
    while (getppid() == parent)
        usleep(1000);
    puts("adopted");
    return 0;
}
