/* An ELF: it is refused, or it loads. One that needs no C library is then run to its page, so that
 * damaged types and locations reach the code that draws them. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Options) options = fuzz_options();
    g_strfreev(options->inputs);
    options->inputs = g_strdupv((char *[]){(char *)fuzz_file(data, size), NULL});
    fuzz_example(options, data, size);
    return 0;
}
