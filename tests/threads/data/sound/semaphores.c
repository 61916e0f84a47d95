/* Two threads take strict turns. One is detached. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

sem_t ping, pong;
int ball;

void *answer(void *unused) {
    for (int i = 0; i < 3; i++) {
        sem_wait(&ping);
        printf("pong %d\n", ball++);
        sem_post(&pong);
    }
    return unused;
}

int main(void) {
    pthread_t other;
    sem_init(&ping, 0, 0);
    sem_init(&pong, 0, 1);
    pthread_create(&other, NULL, answer, NULL);
    pthread_detach(other);
    for (int i = 0; i < 3; i++) {
        sem_wait(&pong);
        printf("ping %d\n", ball++);
        sem_post(&ping);
    }
    sem_wait(&pong);
    return 0;
}
