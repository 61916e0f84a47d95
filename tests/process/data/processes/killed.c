/* One child is killed as it spins, and another crashes. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int status, *nowhere = NULL;
    int spinner = fork();
    while (spinner == 0)
        continue;
    usleep(1000);
    kill(spinner, SIGTERM);
    waitpid(spinner, &status, 0);
    printf("%d %d\n", WIFSIGNALED(status), WTERMSIG(status));
    if (fork() == 0)
        return *nowhere;
    while (waitpid(-1, &status, WNOHANG) == 0)
        continue;
    printf("%d %d\n", WTERMSIG(status), kill(spinner, 0));
    return 0;
}
