/* A context with nothing to go on with ends the program, by way of its exit handlers. */
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

static ucontext_t only;
static char room[32768];

void bye(void) { puts("bye"); }
void greet(void) { puts("hello"); }

int main(void) {
    atexit(bye);
    getcontext(&only);
    only.uc_stack.ss_sp = room;
    only.uc_stack.ss_size = sizeof room;
    makecontext(&only, greet, 0);
    setcontext(&only);
    return 1;
}
