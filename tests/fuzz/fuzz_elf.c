/* An ELF: it is refused, or it loads. One that needs no C library is then run to its page, so that
 * damaged types and locations reach the code that draws them. */
#include "fuzz/harness.h"

#define WINDOW 8

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* A byte that is inserted or removed makes every offset wrong, so most changes are made in place.
 */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    if (size <= WINDOW || seed % 32 == 0)
        return LLVMFuzzerMutate(data, size, most);
    LLVMFuzzerMutate(data + seed / 32 % (size - WINDOW), WINDOW, WINDOW);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Options) options = fuzz_options();
    g_strfreev(options->build.inputs);
    options->build.inputs = g_strdupv((char *[]){(char *)fuzz_file(data, size), NULL});
    fuzz_example(options, data, size);
    return 0;
}
