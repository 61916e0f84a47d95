// stackstep: --title 'A coroutine has a stack of its own' --level source --no-primer --hide home,worker
//: A function's frame usually goes when control leaves it. A coroutine keeps its frame, because that
//: lies on a second stack. Switching between the two only saves one set of registers and loads
//: another, the stack pointer among them.
#include <stdio.h>
#include <ucontext.h>

ucontext_t home, worker;
char worker_stack[16384];

void count(void) {
    for (int i = 10; i < 12; i++) {
        printf("%d\n", i);
        //: `count` does not return here, so `i` stays where it is while `main` runs.
        swapcontext(&worker, &home);
    }
}

int main(void) {
    getcontext(&worker);
    //: Any large enough array can serve as a stack.
    worker.uc_stack.ss_sp = worker_stack;
    worker.uc_stack.ss_size = sizeof worker_stack;
    worker.uc_link = &home;
    makecontext(&worker, count, 0);
    for (int round = 0; round < 3; round++)
        swapcontext(&home, &worker);
    return 0;
}
