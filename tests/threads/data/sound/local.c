/* Thread-local variables, a key with a destructor, pthread_once and pthread_exit. */
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

_Thread_local int mine = 5;
pthread_key_t key;
pthread_once_t once = PTHREAD_ONCE_INIT;
int scale;

void drop(void *block) {
    free(block);
}

void prepare(void) {
    pthread_key_create(&key, drop);
    scale = 10;
}

void leave(int result) {
    pthread_exit((void *)(intptr_t)result);
}

void *work(void *arg) {
    pthread_once(&once, prepare);
    pthread_setspecific(key, malloc(4));
    errno = (int)(intptr_t)arg;
    mine += errno * scale;
    leave(mine);
    return NULL;
}

int main(void) {
    pthread_t a, b;
    void *first, *second;
    pthread_create(&a, NULL, work, (void *)1);
    pthread_create(&b, NULL, work, (void *)2);
    mine++;
    pthread_join(a, &first);
    pthread_join(b, &second);
    printf("%d %d %d\n", mine, (int)(intptr_t)first, (int)(intptr_t)second);
    return 0;
}
