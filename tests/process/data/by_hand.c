/* A context switch as a threads library writes it. The stack is a heap block. */
#include <stdio.h>
#include <stdlib.h>

void swtch(void **save, void *load);
#if defined __x86_64__
enum { SAVED = 2, START = 2, WORDS = 4 };
__asm__(".text\n.globl swtch\n.type swtch, @function\nswtch:\n"
        "push %rbp\npush %rbx\nmov %rsp, (%rdi)\nmov %rsi, %rsp\npop %rbx\npop %rbp\nret\n"
        ".size swtch, .-swtch");
#elif defined __aarch64__
enum { SAVED = 1, START = 1, WORDS = 2 };
__asm__(".text\n.globl swtch\n.type swtch, %function\nswtch:\n"
        "stp x29, x30, [sp, -16]!\nmov x2, sp\nstr x2, [x0]\nmov sp, x1\nldp x29, x30, [sp], 16\nret\n"
        ".size swtch, .-swtch");
#elif defined __riscv
enum { SAVED = 1, START = 1, WORDS = 2 };
__asm__(".text\n.globl swtch\n.type swtch, @function\nswtch:\n"
        "addi sp, sp, -16\nsd s0, 0(sp)\nsd ra, 8(sp)\nsd sp, 0(a0)\nmv sp, a1\n"
        "ld s0, 0(sp)\nld ra, 8(sp)\naddi sp, sp, 16\nret\n.size swtch, .-swtch");
#endif

void *home, *worker;

void count(void) {
    for (int i = 0;; i++) {
        printf("%d\n", i);
        swtch(&worker, home);
    }
}

int main(void) {
    void **stack = malloc(16384);
    void **top = stack + 2048 - WORDS;
    for (int i = 0; i < WORDS; i++)
        top[i] = NULL;
    top[START] = (void *)count;
    worker = top;
    for (int round = 0; round < 2; round++)
        swtch(&home, worker);
    free(stack);
    return 0;
}
