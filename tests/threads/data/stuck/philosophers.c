/* Everyone has the left fork. */
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <unistd.h>

sem_t forks[3];

void *dine(void *arg) {
    intptr_t seat = (intptr_t)arg;
    sem_wait(&forks[seat]);
    sleep(1);
    sem_wait(&forks[(seat + 1) % 3]);
    sem_post(&forks[seat]);
    sem_post(&forks[(seat + 1) % 3]);
    return NULL;
}

int main(void) {
    pthread_t diners[3];
    for (int i = 0; i < 3; i++)
        sem_init(&forks[i], 0, 1);
    for (intptr_t i = 0; i < 3; i++)
        pthread_create(&diners[i], NULL, dine, (void *)i);
    for (int i = 0; i < 3; i++)
        pthread_join(diners[i], NULL);
    return 0;
}
