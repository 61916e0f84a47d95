#include <pthread.h>

int total;

void *add(void *amount) {
    total += *(int *)amount;
    return NULL;
}

int main(void) {
    pthread_t thread;
    int five = 5;
    pthread_create(&thread, NULL, add, &five);
    pthread_join(thread, NULL);
    return total != 5;
}
