/* The child of vfork changes its parent's memory. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int global = 6;

int main(void) {
    volatile int local = 88, *pointer = &local;
    if (vfork() == 0) {
        global++;
        local++;
        _exit(0);
    }
    printf("%d %d\n", global, *pointer);
    return 0;
}
