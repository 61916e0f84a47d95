/* Spinning on a plain flag orders nothing. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

volatile int done;

void *child(void *unused) {
    usleep(20000);
    done = 1;
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, child, NULL);
    while (done == 0)
        ;
    pthread_join(thread, NULL);
    return 0;
}
