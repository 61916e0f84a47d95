/* What a handler is told of each way in which a signal comes. */
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static sigjmp_buf place;
static siginfo_t told;
static volatile int zero;

static void note(int signal, siginfo_t *info, void *context) {
    told = *info;
    siglongjmp(place, 1);
}

#define SENT(how) if (!sigsetjmp(place, 1)) { how; pause(); } \
    printf("%s: %d %d %d %d\n", #how, told.si_signo, told.si_code, told.si_pid == getpid(), \
           told.si_pid && told.si_uid == getuid())
#define FAULT(how) if (!sigsetjmp(place, 1)) { how; } \
    printf("%s: %d %d %d\n", #how, told.si_signo, told.si_code, told.si_addr != NULL)

int main(void) {
    struct sigaction action = {.sa_sigaction = note, .sa_flags = SA_SIGINFO};
    for (int signal = 1; signal < 32; signal++)
        sigaction(signal, &action, NULL);
    SENT(raise(SIGUSR1));
    SENT(kill(getpid(), SIGUSR2));
    SENT(sigqueue(getpid(), SIGUSR1, (union sigval){77}));
    printf("value %d\n", told.si_value.sival_int);
    SENT(ualarm(1000, 0));
    fflush(stdout);
    SENT(if (!fork()) _exit(5));
    printf("status %d %d\n", told.si_status, told.si_pid == wait(NULL));
    fflush(stdout);
    SENT(if (!fork()) raise(SIGKILL));
    printf("status %d %d\n", told.si_status, told.si_pid == wait(NULL));
    FAULT(*(volatile int *)16 = 1);
    FAULT(*(volatile char *)"text" = 1);
#ifdef __x86_64__
    FAULT(zero = 7 / zero);
    FAULT(__asm__ volatile("ud2"));
    FAULT(__asm__ volatile("int3"));
    FAULT(__asm__ volatile("hlt"));
    FAULT(*(volatile int *)0x4141414141414141 = 1);
#elif defined __aarch64__
    /* For `udf`, qemu gives ILL_ILLOPN where Linux gives ILL_ILLOPC, so it is no oracle. */
    FAULT(__asm__ volatile("brk #0"));
#endif
    sigset_t set;
    int got = 0;
    sigemptyset(&set);
    sigaddset(&set, SIGALRM);
    sigprocmask(SIG_BLOCK, &set, NULL);
    ualarm(1000, 0);
    sigwait(&set, &got);
    printf("waited %d, then %d\n", got, sigtimedwait(&set, NULL, &(struct timespec){0, 1000}));
    return 0;
}
