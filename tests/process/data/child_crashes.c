#include <stddef.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int *nowhere = NULL;
    if (fork() == 0)
        *nowhere = 1;
    wait(NULL);
    return 0;
}
