/* A listing: every line is parsed and spelled for the assembler. One that gives all its bytes needs
 * none, and is run to its page. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_hide_tools();
    g_autoptr(Options) options = fuzz_options();
    g_strfreev(options->build.inputs);
    options->build.inputs = g_strdupv((char *[]){"input.lst", NULL});
    if ((options->build.source_text = fuzz_text(data, size)))
        fuzz_example(options, data, size);
    return 0;
}
