/* The threads of C11, with a recursive mutex. */
#include <stdio.h>
#include <threads.h>

mtx_t lock;
cnd_t changed;
int finished, total;

void add(int amount) {
    mtx_lock(&lock);
    total += amount;
    mtx_unlock(&lock);
}

int work(void *amount) {
    mtx_lock(&lock);
    add(*(int *)amount);
    finished++;
    cnd_broadcast(&changed);
    mtx_unlock(&lock);
    return 7;
}

int main(void) {
    thrd_t threads[2];
    int amounts[] = {3, 4}, result;
    mtx_init(&lock, mtx_plain | mtx_recursive);
    cnd_init(&changed);
    for (int i = 0; i < 2; i++)
        thrd_create(&threads[i], work, &amounts[i]);
    mtx_lock(&lock);
    while (finished < 2)
        cnd_wait(&changed, &lock);
    printf("%d\n", total);
    mtx_unlock(&lock);
    for (int i = 0; i < 2; i++)
        thrd_join(threads[i], &result);
    return result != 7;
}
