/* The child becomes another program, which prints nothing and succeeds. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int status;
    if (fork() == 0) {
        char *arguments[] = {"true", NULL};
        execvp(arguments[0], arguments);
        puts("not reached");
    }
    wait(&status);
    printf("%d\n", status);
    return 0;
}
