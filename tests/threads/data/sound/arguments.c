/* Arguments in a struct, and results on the heap. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { int a, b; } Pair;

void *work(void *arg) {
    Pair *in = arg, *out = malloc(sizeof *out);
    out->a = in->a + in->b;
    out->b = in->a * in->b;
    return out;
}

int main(void) {
    pthread_t threads[3];
    Pair pairs[3];
    for (int i = 0; i < 3; i++) {
        pairs[i] = (Pair){i, 10};
        pthread_create(&threads[i], NULL, work, &pairs[i]);
    }
    for (int i = 0; i < 3; i++) {
        Pair *result;
        pthread_join(threads[i], (void **)&result);
        printf("%d %d\n", result->a, result->b);
        free(result);
    }
    return 0;
}
