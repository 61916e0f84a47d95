/* An ELF: it is refused, or it loads. One that needs no C library is then run to its page, so that
 * damaged types and locations reach the code that draws them. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(Options) options = fuzz_options();
    g_strfreev(options->inputs);
    options->inputs = g_strdupv((char *[]){(char *)fuzz_file(data, size), NULL});
    GError *error = NULL;
    g_autoptr(Program) program = compile_program(options, &error);
    if (!fuzz_expect_answer(program, &error))
        return 0;
    g_autoptr(Image) image = image_load(program, options, &error);
    if (!fuzz_expect_answer(image, &error))
        return 0;
    for (unsigned i = 0; i < image->instructions->len; i++) {
        const Instruction *instruction = image->instructions->pdata[i];
        g_assert_true(image_instruction_at(image, instruction->address) == instruction);
        g_assert_nonnull(image_function_at(image, instruction->address));
    }
    /* A run costs a hundred times as much as loading. */
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    unsigned choice = g_bytes_hash(bytes) >> 4;
    if (!image->interpreter && choice % 5 == 0)
        fuzz_walk(options, choice);
    return 0;
}
