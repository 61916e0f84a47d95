/* The signal comes before the wait, and nothing remembers it. */
#include <pthread.h>
#include <unistd.h>

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t done = PTHREAD_COND_INITIALIZER;

void *child(void *unused) {
    pthread_cond_signal(&done);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, child, NULL);
    sleep(1);
    pthread_mutex_lock(&mutex);
    pthread_cond_wait(&done, &mutex);
    pthread_mutex_unlock(&mutex);
    return 0;
}
