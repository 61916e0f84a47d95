/* The chain goes into the middle of `host`, and from there to the C library, twice. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char gadget[];

long host(long x) {
    __asm__ volatile("jmp 1f; gadget: pop %rdi; ret; 1:");
    return x;
}

void copy_in(const void *data, size_t size) {
    char buffer[16];
    memcpy(buffer, data, size);
}

int main(void) {
    static void *words[] = {0, 0, 0, gadget, "hi", puts, gadget, (void *)3, exit};
    copy_in(words, sizeof words);
    return 1;
}
