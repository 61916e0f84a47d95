/* A counter under a mutex, which is sometimes only tried. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
int counter;

void *add(void *tries) {
    for (int i = 0; i < 5; i++) {
        if (tries)
            while (pthread_mutex_trylock(&lock) != 0)
                ;
        else
            pthread_mutex_lock(&lock);
        int seen = counter;
        sched_yield();
        counter = seen + 1;
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

int main(void) {
    pthread_t a, b, c;
    pthread_create(&a, NULL, add, NULL);
    pthread_create(&b, NULL, add, NULL);
    pthread_create(&c, NULL, add, &c);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    pthread_join(c, NULL);
    printf("%d\n", counter);
    return 0;
}
