/* A counter, a spin lock and a flag, all made of atomics. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

atomic_int hits, ready;
_Atomic int started;
int flag, guarded, message;

void *work(void *unused) {
    while (!started)
        ;
    for (int i = 0; i < 3; i++) {
        hits++;
        while (__sync_lock_test_and_set(&flag, 1))
            ;
        guarded++;
        __sync_lock_release(&flag);
    }
    return unused;
}

void *publish(void *unused) {
    message = 42;
    atomic_store_explicit(&ready, 1, memory_order_release);
    return unused;
}

int main(void) {
    pthread_t a, b, c;
    pthread_create(&a, NULL, work, NULL);
    pthread_create(&b, NULL, work, NULL);
    pthread_create(&c, NULL, publish, NULL);
    while (!atomic_load_explicit(&ready, memory_order_acquire))
        ;
    printf("%d\n", message);
    started = 1;
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    pthread_join(c, NULL);
    printf("%d %d\n", hits, guarded);
    return 0;
}
