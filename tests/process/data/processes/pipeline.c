/* One child prints into a pipe, and another reads it as its input. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int ends[2];
    pipe(ends);
    if (fork() == 0) {
        dup2(ends[1], STDOUT_FILENO);
        printf("3 4\n5\n");
        return 0;
    }
    close(ends[1]);
    if (fork() == 0) {
        dup2(ends[0], STDIN_FILENO);
        int sum = 0, number;
        while (scanf("%d", &number) == 1)
            sum += number;
        printf("sum %d\n", sum);
        return 0;
    }
    while (wait(NULL) > 0)
        continue;
    return 0;
}
