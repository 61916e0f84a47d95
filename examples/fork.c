// stackstep: --title 'One address, two values' --level source --no-primer
//: `fork` is called once and returns twice. The new process is a copy of the old one, with the same
//: variables at the same addresses. But each has a memory of its own, so what one of them writes,
//: the other never sees.
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
    int x = 1;
    int *p = &x;
    int child = fork();
    if (child == 0) {
        //: `p` holds the same address in both processes. Here it leads to the child's `x`.
        *p = 2;
        printf("child: x is %d\n", x);
        return 7;
    }
    int status;
    //: All that the parent learns of the child is its exit status, packed into a number.
    wait(&status);
    printf("parent: x is %d, and the child gave %d\n", x, WEXITSTATUS(status));
    return 0;
}
