/* A handler runs on a stack of its own twice: it returns once, and jumps out once. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

static char spare[32768];
static sigjmp_buf back;

void handler(int number) {
    int seen = number;
    if (seen == SIGSEGV)
        siglongjmp(back, 1);
}

int main(void) {
    stack_t stack = {.ss_sp = spare, .ss_size = sizeof spare};
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    sigaltstack(&stack, NULL);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
    raise(SIGUSR1);
    if (!sigsetjmp(back, 1))
        raise(SIGSEGV);
    puts("back");
    return 0;
}
