/* A producer and two consumers, with condition variables. */
#include <pthread.h>
#include <stdio.h>

int buffer[2], fill, use, count;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t empty = PTHREAD_COND_INITIALIZER, full = PTHREAD_COND_INITIALIZER;

void put(int value) {
    pthread_mutex_lock(&mutex);
    while (count == 2)
        pthread_cond_wait(&empty, &mutex);
    buffer[fill] = value;
    fill = (fill + 1) % 2;
    count++;
    pthread_cond_signal(&full);
    pthread_mutex_unlock(&mutex);
}

void *consume(void *sum) {
    for (int value = 0; value != -1; *(int *)sum += value) {
        pthread_mutex_lock(&mutex);
        while (count == 0)
            pthread_cond_wait(&full, &mutex);
        value = buffer[use];
        use = (use + 1) % 2;
        count--;
        pthread_cond_signal(&empty);
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

int main(void) {
    pthread_t consumers[2];
    int sums[2] = {0, 0};
    for (int i = 0; i < 2; i++)
        pthread_create(&consumers[i], NULL, consume, &sums[i]);
    for (int i = 1; i <= 6; i++)
        put(i);
    put(-1);
    put(-1);
    for (int i = 0; i < 2; i++)
        pthread_join(consumers[i], NULL);
    printf("%d\n", sums[0] + sums[1]);
    return 0;
}
