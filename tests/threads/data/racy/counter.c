/* Two threads add to one counter. */
#include <pthread.h>
#include <stdio.h>

int counter;

void *add(void *unused) {
    for (int i = 0; i < 3; i++)
        counter++;
    return unused;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, NULL, add, NULL);
    pthread_create(&b, NULL, add, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    printf("%d\n", counter);
    return 0;
}
