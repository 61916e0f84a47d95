/* What stdout holds at a fork is printed by both. Exit handlers run in both. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void bye(void) { printf("bye\n"); }

int main(void) {
    atexit(bye);
    printf("once ");
    if (fork() == 0)
        exit(3);
    int status;
    wait(&status);
    printf("%d %d\n", WIFEXITED(status), WEXITSTATUS(status));
    return wait(NULL) == -1 ? 4 : 5;
}
