/* Each thread writes its own byte, and reads its neighbour's after a barrier. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

pthread_barrier_t barrier;
char cells[3] = {1, 2, 3};

void *rotate(void *arg) {
    intptr_t me = (intptr_t)arg;
    for (int round = 0; round < 2; round++) {
        char next = cells[(me + 1) % 3];
        pthread_barrier_wait(&barrier);
        cells[me] = next;
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    pthread_barrier_init(&barrier, NULL, 3);
    for (intptr_t i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, rotate, (void *)i);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&barrier);
    printf("%d %d %d\n", cells[0], cells[1], cells[2]);
    return 0;
}
