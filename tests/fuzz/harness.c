#include "fuzz/harness.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"
#include "pipeline/shown_run.h"
#include "render/render.h"

#define MOST_STEPS 40
#define ONE_RUN_IN 5 /* a run costs many times as much as loading */

void fuzz_hide_tools(void) {
    g_setenv("PATH", "/nonexistent", TRUE);
}

Options *fuzz_options(void) {
    Options *options = options_new();
    options->paths.root = g_get_current_dir();
    options->run.max_steps = MOST_STEPS;
    return options;
}

const char *fuzz_file(const uint8_t *data, size_t size) {
    static int file = -1;
    static char path[32];
    if (file < 0) {
        file = memfd_create("input", MFD_CLOEXEC);
        g_snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    g_assert_cmpint(ftruncate(file, (off_t)size), ==, 0);
    g_assert_cmpint(pwrite(file, data, size, 0), ==, (ssize_t)size);
    return path;
}

char *fuzz_text(const uint8_t *data, size_t size) {
    return text_read_file(fuzz_file(data, size), LIMIT_SOURCE_SIZE, NULL);
}

bool fuzz_expect_answer(const void *result, GError **error) {
    g_assert_true(!result != !*error);
    g_assert_true(result || *(*error)->message);
    g_clear_error(error);
    return result;
}

static void walk(Options *options, unsigned choice) {
    static const Format formats[] = {FORMAT_MD, FORMAT_JSON, FORMAT_HTML, FORMAT_BEAMER};
    options->product.format = formats[choice / 4 % G_N_ELEMENTS(formats)];
    options->view.syntax = choice & 1 ? SYNTAX_ATT : SYNTAX_INTEL;
    options->plan.group = choice & 2 ? GROUP_AUTO : GROUP_NONE;
    GError *error = NULL;
    g_autoptr(ShownRun) shown = shown_run_new(options, NULL, &error);
    if (!fuzz_expect_answer(shown, &error))
        return;
    shown_run_add_lesson(shown, &error);
    if (!fuzz_expect_answer(shown->lesson, &error))
        return;
    g_autoptr(GBytes) page = render_lesson(shown->lesson, NULL, &options->product, &error);
    if (fuzz_expect_answer(page, &error))
        g_assert_true(
            g_utf8_validate_len(g_bytes_get_data(page, NULL), g_bytes_get_size(page), NULL));
}

void fuzz_example(Options *options, const uint8_t *data, size_t size) {
    GError *error = NULL;
    g_autoptr(Program) program = compile_program(&options->build, &options->paths, &error);
    if (!fuzz_expect_answer(program, &error))
        return;
    g_autoptr(Image) image = image_load(program, &options->build, &error);
    if (!fuzz_expect_answer(image, &error))
        return;
    for (unsigned i = 0; i < image->instructions->len; i++) {
        const Instruction *instruction = image->instructions->pdata[i];
        g_assert_true(image_instruction_at(image, instruction->address) == instruction);
        g_assert_nonnull(image_function_at(image, instruction->address));
    }
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    unsigned choice = g_bytes_hash(bytes) >> 4;
    if (!image->interpreter && choice % ONE_RUN_IN == 0)
        walk(options, choice);
}
