// stackstep: --title 'A return that goes somewhere else' --no-primer --words --registers rdi
// stackstep: --hide words,above --steps 'line:30,copy_in:return,load_rdi,secret:ready,end'
//: `ret` believes whatever lies on top of the stack. Here an overflow leaves three words there, and
//: two functions run that nothing calls. Each row of the diagrams is one raw word, as in a debugger.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((naked)) void load_rdi(void) {
    //: A few instructions that end in `ret` are called a *gadget*. This one takes the next word as
    //: its data, and the word after that as the place to go on.
    __asm__("pop %rdi; ret");
}

void secret(long code) {
    printf("secret %ld\n", code);
    exit(0);
}

static const unsigned long words[] = {
    0x4141414141414141, 0x4141414141414141, // fill the buffer
    0x4242424242424242,                     // the saved rbp
    (unsigned long)load_rdi, 42, (unsigned long)secret,
};

void copy_in(const void *data, size_t size) {
    char buffer[16];
    //: Nothing compares `size` with the size of `buffer`. That check is the whole cure.
    memcpy(buffer, data, size);
}

int main(void) {
    copy_in(words, sizeof words);
    return 1;
}
