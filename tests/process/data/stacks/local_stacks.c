/* As in the manual: the stacks are arrays in main's frame, and one context leads to the other. */
#include <stdio.h>
#include <ucontext.h>

static ucontext_t home, first, second;

void ping(int *total) {
    int mine = 1;
    swapcontext(&first, &second);
    *total += mine;
}

void pong(int amount) {
    int mine = amount;
    printf("pong %d\n", mine);
}

static void prepare(ucontext_t *context, char *stack, size_t size, ucontext_t *next) {
    getcontext(context);
    context->uc_stack.ss_sp = stack;
    context->uc_stack.ss_size = size;
    context->uc_link = next;
}

int main(void) {
    char low[16384], high[16384];
    int total = 40;
    prepare(&first, low, sizeof low, &home);
    makecontext(&first, (void (*)(void))ping, 1, &total);
    prepare(&second, high, sizeof high, &first);
    makecontext(&second, (void (*)(void))pong, 1, 7);
    swapcontext(&home, &first);
    printf("%d\n", total);
    return 0;
}
