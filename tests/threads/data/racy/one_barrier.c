/* A barrier orders two phases, but not the threads within one. */
#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

pthread_barrier_t barrier;
long cells[2];

void *copy(void *arg) {
    intptr_t me = (intptr_t)arg;
    pthread_barrier_wait(&barrier);
    cells[me] = cells[1 - me] + 1;
    usleep(20000);
    pthread_barrier_wait(&barrier);
    return NULL;
}

int main(void) {
    pthread_t other;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&other, NULL, copy, (void *)1);
    copy(NULL);
    pthread_join(other, NULL);
    return 0;
}
