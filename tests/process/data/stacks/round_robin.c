/* Three tasks take turns. Their stacks lie in one array, beside their contexts, and the first
 * task's stack is used again while its frames still wait there. */
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

struct task {
    int turns;
    long stack[4096];
    ucontext_t context;
};

static struct task *tasks;
static ucontext_t scheduler;
static int current;

static void yield(void) { swapcontext(&tasks[current].context, &scheduler); }

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void work(int id) {
    int numbers[2] = {id + 5, id};
    qsort(numbers, 2, sizeof *numbers, compare);
    for (int i = 0; i < 2; i++) {
        printf("%d: %d\n", id, numbers[i]);
        tasks[current].turns++;
        yield();
    }
}

static void start(int slot, int id) {
    getcontext(&tasks[slot].context);
    tasks[slot].context.uc_stack.ss_sp = tasks[slot].stack;
    tasks[slot].context.uc_stack.ss_size = sizeof tasks[slot].stack;
    tasks[slot].context.uc_link = &scheduler;
    makecontext(&tasks[slot].context, (void (*)(void))work, 1, id);
}

int main(void) {
    tasks = calloc(3, sizeof *tasks);
    for (int i = 0; i < 3; i++)
        start(i, i);
    for (int round = 0; round < 3; round++) {
        if (round == 1)
            start(0, 9);
        for (current = 0; current < 3; current++)
            swapcontext(&scheduler, &tasks[current].context);
    }
    int turns = tasks[0].turns;
    free(tasks);
    return turns;
}
