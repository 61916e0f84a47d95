/* Each process has its own copy of a block, and of the frame that forked. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int total = 10;

int split(int *cell, int *outer) {
    int pid = fork();
    *cell += pid == 0 ? 1 : 2;
    *outer += *cell;
    return pid;
}

int main(void) {
    int *cell = malloc(sizeof *cell), sum = 0;
    *cell = 5;
    int pid = split(cell, &sum);
    if (pid)
        waitpid(pid, NULL, 0);
    total += sum;
    printf("%s %d %d\n", pid ? "parent" : "child", *cell, total);
    free(cell);
    return 0;
}
