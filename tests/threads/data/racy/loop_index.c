/* Each thread is given the address of main's loop index. */
#include <pthread.h>
#include <stdio.h>

void *greet(void *arg) {
    printf("%d\n", *(int *)arg);
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    int i;
    for (i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, greet, &i);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    return 0;
}
