/* An atomic counter does not guard the plain one after it. */
#include <pthread.h>
#include <stdatomic.h>

atomic_int atomic_count;
int plain_count;

void *count(void *unused) {
    atomic_fetch_add(&atomic_count, 1);
    plain_count++;
    return unused;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, NULL, count, NULL);
    pthread_create(&b, NULL, count, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    return 0;
}
