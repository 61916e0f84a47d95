/* Puts the address of `secret` at byte AT of an overflow, and that of `wrong` in its other words. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void secret(void) { _exit(42); }
void wrong(void) { _exit(1); }

void copy_in(const void *data, size_t size) {
    char buffer[16];
#ifdef BY_LOOP
    static size_t i;
    for (i = 0; i < size; i++)
        buffer[i] = ((const char *)data)[i];
#else
    memcpy(buffer, data, size);
#endif
}

/* On ARM64 it is the caller's return address that lies above a buffer. */
void outer(const void *data, size_t size) { copy_in(data, size); }

int main(void) {
    static void (*words[64 / sizeof(void *)])(void);
    for (unsigned i = 0; i < sizeof words / sizeof *words; i++)
        words[i] = i * sizeof *words == AT ? secret : wrong;
    outer(words, sizeof words);
    return 2;
}
