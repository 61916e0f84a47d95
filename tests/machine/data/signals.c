// A raised signal whose handler returns, and two faults whose handler jumps out. Exits with 3.
#include <setjmp.h>
#include <signal.h>

static sigjmp_buf place;
static volatile int count;
int *volatile nowhere;

static void note(int number) {
    count += number == SIGUSR1;
}

static void escape(int number) {
    count += number == SIGSEGV;
    siglongjmp(place, 1);
}

int main(void) {
    signal(SIGUSR1, note);
    signal(SIGSEGV, escape);
    raise(SIGUSR1);
    sigsetjmp(place, 1);
    if (count < 3)
        *nowhere = 1;
    return count;
}
