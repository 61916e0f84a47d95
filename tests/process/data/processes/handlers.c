/* A handler reaps a child while its parent reads, and the read starts again. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

volatile sig_atomic_t reaped, pokes;

void reap(int number) {
    while (waitpid(-1, NULL, WNOHANG) > 0)
        reaped++;
}

void poked(int number) { pokes++; }

int main(void) {
    sigset_t blocked, none;
    int ends[2];
    char letter = '?';
    sigemptyset(&none);
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    signal(SIGCHLD, reap);
    signal(SIGUSR1, poked);
    pipe(ends);
    if (fork() == 0)
        _exit(0);
    int child = fork();
    if (child == 0) {
        while (!pokes)
            sigsuspend(&none);
        write(ends[1], "x", 1);
        _exit(0);
    }
    kill(child, SIGUSR1);
    int count = read(ends[0], &letter, 1);
    while (reaped < 2)
        usleep(1000);
    printf("%d %c %d %d\n", count, letter, reaped, pokes);
    return 0;
}
