/* Each thread takes a lock, but not the same one. */
#include <pthread.h>
#include <stdlib.h>

pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
struct account { int id, balance; } *account;

void *deposit(void *lock) {
    pthread_mutex_lock(lock);
    account->balance += 10;
    pthread_mutex_unlock(lock);
    return NULL;
}

int main(void) {
    pthread_t a, b;
    account = calloc(1, sizeof *account);
    pthread_create(&a, NULL, deposit, &locks[0]);
    pthread_create(&b, NULL, deposit, &locks[1]);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    free(account);
    return 0;
}
