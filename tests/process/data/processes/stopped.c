/* A child stops itself, and goes on when its parent says so. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int status, child = fork();
    if (child == 0) {
        raise(SIGSTOP);
        return 9;
    }
    waitpid(child, &status, WUNTRACED);
    printf("%d\n", WIFSTOPPED(status));
    kill(child, SIGCONT);
    waitpid(child, &status, 0);
    return WEXITSTATUS(status);
}
