#include "support/scratch.h"

#include <inttypes.h>

#define FORMAT_INTO(text, format)                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *text = g_strdup_vprintf(format, arguments); /* NOLINT */                      \
    va_end(arguments)

Scratch *scratch_new(void) {
    Scratch *scratch = g_new0(Scratch, 1);
    scratch->folder = g_dir_make_tmp("scratch-XXXXXX", NULL);
    return scratch;
}

static void forget_build(Scratch *scratch) {
    g_clear_pointer(&scratch->image, image_free);
    g_clear_pointer(&scratch->program, program_free);
    g_clear_error(&scratch->error);
}

void scratch_free(Scratch *scratch) {
    forget_build(scratch);
    g_clear_pointer(&scratch->options, options_free);
    g_spawn_sync(NULL, (char *[]){"rm", "-rf", scratch->folder, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                 NULL, NULL, NULL, NULL, NULL, NULL);
    g_free(scratch->folder);
    g_free(scratch);
}

void scratch_write(const Scratch *scratch, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(scratch->folder, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

void scratch_shell(const Scratch *scratch, const char *format, ...) {
    FORMAT_INTO(command, format);
    int status = 1;
    g_spawn_sync(scratch->folder, (char *[]){"/bin/sh", "-c", command, NULL}, NULL, 0, NULL, NULL,
                 NULL, NULL, &status, NULL);
    g_assert_cmpint(status, ==, 0);
}

void scratch_configure(Scratch *scratch, const char *format, ...) {
    FORMAT_INTO(line, format);
    forget_build(scratch);
    g_clear_pointer(&scratch->options, options_free);
    scratch->options = options_new();
    scratch->options->paths.directory = g_strdup(scratch->folder);
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    options_parse_words(scratch->options, words, FROM_COMMAND_LINE, &scratch->error);
    g_assert_no_error(scratch->error);
}

const Image *scratch_try(Scratch *scratch) {
    forget_build(scratch);
    scratch->program =
        compile_program(&scratch->options->build, &scratch->options->paths, &scratch->error);
    if (scratch->program)
        scratch->image = image_load(scratch->program, &scratch->options->build, &scratch->error);
    return scratch->image;
}

const Image *scratch_load(Scratch *scratch, const char *format, ...) {
    FORMAT_INTO(line, format);
    scratch_configure(scratch, "%s", line);
    scratch_try(scratch);
    g_assert_no_error(scratch->error);
    return scratch->image;
}

const char *scratch_refusal(Scratch *scratch, const char *format, ...) {
    FORMAT_INTO(line, format);
    scratch_configure(scratch, "%s", line);
    g_assert_null(scratch_try(scratch));
    return scratch->error->message;
}

char *function_names(const Image *image) {
    GString *names = g_string_new(NULL);
    for (unsigned i = 0; i < image->functions->len; i++)
        g_string_append_printf(names, "%s%s", i ? " " : "",
                               ((const Function *)image->functions->pdata[i])->name);
    return g_string_free(names, FALSE);
}

char *image_summary(const Image *image) {
    GString *summary = g_string_new(NULL);
    for (unsigned i = 0; i < image->instructions->len; i++) {
        const Instruction *instruction = image->instructions->pdata[i];
        g_autofree char *text = image_format_instruction(image, instruction, SYNTAX_INTEL);
        SourceLine line = image_line_at(image, instruction->address);
        const char *comment = image_comment_at(image, instruction->address);
        g_string_append_printf(summary, "%" PRIx64 " line %u: %s%s%s\n", instruction->address,
                               line.source ? line.line : 0, text, comment ? " ; " : "",
                               comment ? comment : "");
    }
    return g_string_free(summary, FALSE);
}

void add_for_each_arch(const char *path, GTestDataFunc test) {
    for (unsigned i = 0; target_at(i); i++) {
        if (target_at(i)->toolchain.picolibc)
            continue;
        g_autofree char *full = g_strconcat(path, "/", target_at(i)->arch->name, NULL);
        g_test_add_data_func(full, target_at(i)->arch, test);
    }
}
