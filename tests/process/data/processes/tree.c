/* Two forks make four processes. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int depth = 0, status, count = 1;
    for (int i = 0; i < 2; i++)
        depth += fork() == 0;
    while (wait(&status) > 0)
        count += WEXITSTATUS(status);
    if (depth == 0)
        printf("%d processes\n", count);
    return count;
}
