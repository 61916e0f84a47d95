/* A timer's handler switches contexts, as a preemptive threads library does. */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <ucontext.h>

static ucontext_t contexts[2];
static volatile int current, turns[2];
static char other_stack[65536];

void tick(int number) {
    int old = current;
    current = !old;
    turns[current]++;
    swapcontext(&contexts[old], &contexts[current]);
}

void other(void) {
    for (;;)
        continue;
}

int main(void) {
    struct itimerval often = {{0, 300}, {0, 300}}, never = {0};
    getcontext(&contexts[1]);
    contexts[1].uc_stack.ss_sp = other_stack;
    contexts[1].uc_stack.ss_size = sizeof other_stack;
    makecontext(&contexts[1], other, 0);
    signal(SIGALRM, tick);
    setitimer(ITIMER_REAL, &often, NULL);
    while (turns[1] < 2)
        continue;
    setitimer(ITIMER_REAL, &never, NULL);
    puts("done");
    return 0;
}
