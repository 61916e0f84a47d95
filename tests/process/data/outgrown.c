/* A recursion needs more than its stack's buffer, and runs on into the member below it. */
#include <ucontext.h>

static ucontext_t home, worker;
static struct {
    char below[4096], small[1024];
} room;

int down(int n) {
    int spare[16];
    spare[0] = n;
    return n ? down(n - 1) + spare[0] : 0;
}

void start(void) { down(12); }

int main(void) {
    getcontext(&worker);
    worker.uc_stack.ss_sp = room.small;
    worker.uc_stack.ss_size = sizeof room.small;
    worker.uc_link = &home;
    makecontext(&worker, start, 0);
    swapcontext(&home, &worker);
    return 0;
}
