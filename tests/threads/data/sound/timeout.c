/* A timed wait that nothing ends, while another thread sleeps. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t never = PTHREAD_COND_INITIALIZER;

void *nap(void *unused) {
    usleep(2000);
    return unused;
}

int main(void) {
    pthread_t sleeper;
    struct timespec until, after;
    int result = 0;
    pthread_create(&sleeper, NULL, nap, NULL);
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += 1000000;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&mutex);
    while (result == 0)
        result = pthread_cond_timedwait(&never, &mutex, &until);
    pthread_mutex_unlock(&mutex);
    clock_gettime(CLOCK_REALTIME, &after);
    pthread_join(sleeper, NULL);
    printf("%d %d\n", result == ETIMEDOUT, after.tv_sec > until.tv_sec || after.tv_nsec >= until.tv_nsec);
    return 0;
}
