/* A list on the heap under a spin lock, by threads that reuse one another's stacks and blocks. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { char name[8]; struct node *next; };
struct { pthread_spinlock_t lock; struct node *head; } list;

void *push(void *name) {
    char *scratch = strdup(name);
    struct node *node = malloc(sizeof *node);
    strcpy(node->name, scratch);
    free(scratch);
    pthread_spin_lock(&list.lock);
    node->next = list.head;
    sched_yield();
    list.head = node;
    pthread_spin_unlock(&list.lock);
    return NULL;
}

int main(void) {
    size_t letters = 0;
    pthread_spin_init(&list.lock, 0);
    for (int round = 0; round < 2; round++) {
        pthread_t a, b;
        pthread_create(&a, NULL, push, "one");
        pthread_create(&b, NULL, push, "three");
        pthread_join(a, NULL);
        pthread_join(b, NULL);
    }
    while (list.head) {
        struct node *node = list.head;
        list.head = node->next;
        letters += strlen(node->name);
        free(node);
    }
    printf("%zu\n", letters);
    return 0;
}
