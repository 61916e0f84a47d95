/* Readers share a lock that a writer has to itself. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
int low, high = 1;

void *reader(void *gap) {
    pthread_rwlock_rdlock(&lock);
    usleep(100);
    *(int *)gap = high - low;
    pthread_rwlock_unlock(&lock);
    return NULL;
}

void *writer(void *unused) {
    pthread_rwlock_wrlock(&lock);
    low++;
    high++;
    pthread_rwlock_unlock(&lock);
    return unused;
}

int main(void) {
    pthread_t threads[3];
    int gaps[2];
    pthread_create(&threads[0], NULL, reader, &gaps[0]);
    pthread_create(&threads[1], NULL, reader, &gaps[1]);
    pthread_create(&threads[2], NULL, writer, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    printf("%d %d %d\n", gaps[0], gaps[1], high);
    return 0;
}
