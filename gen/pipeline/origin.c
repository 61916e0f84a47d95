#include "pipeline/origin.h"

#include "pipeline/digest.h"
#include "pipeline/headers.h"
#include "pipeline/source_options.h"

#define PART_DIGITS 4

static void add_files(Product *product, Checksum *digest, const GPtrArray *paths) {
    for (unsigned i = 0; i < paths->len; i++) {
        product_depend(product, paths->pdata[i]);
        digest_add_file(digest, paths->pdata[i]);
    }
}

/* Sources count by their text, so that other line ends or a byte order mark change nothing. */
static void add_example(Product *product, Checksum *digest, const ShownRun *shown) {
    const Program *program = shown->run->program;
    for (unsigned i = 0; i < program->dependencies->len; i++)
        product_depend(product, program->dependencies->pdata[i]);
    g_ptr_array_extend_and_steal(product->sought, headers_sought(shown->options, program));
    for (unsigned i = 0; i < program->sources->len; i++)
        digest_add_text(digest, ((const Source *)program->sources->pdata[i])->text);
    if (!source_is_text(shown->options->build.inputs[0]))
        digest_add_bytes(digest, program->elf);
    g_autoptr(GPtrArray) data = g_ptr_array_new_with_free_func(g_free);
    if (shown->options->run.stdin_path)
        g_ptr_array_add(data,
                        paths_resolve(&shown->options->paths, shown->options->run.stdin_path));
    for (char **file = shown->options->run.files; *file; file++)
        g_ptr_array_add(data, paths_resolve(&shown->options->paths, *file));
    add_files(product, digest, data);
}

void origin_record(Product *product, const ShownRun *own, const ShownRun *other) {
    const Options *options = own->options;
    Checksum example = checksum_start();
    Checksum settings = checksum_start();
    Checksum compiler = checksum_start();
    g_autofree char *folder = source_folder(options);
    digest_add_options(&settings, options, SECTION_DRAW, folder);
    const ShownRun *runs[] = {own, other};
    for (size_t i = 0; i < G_N_ELEMENTS(runs) && runs[i]; i++) {
        add_example(product, &example, runs[i]);
        add_files(product, &settings, templates_override_paths(runs[i]->templates));
        digest_add_text(&compiler, runs[i]->run->program->compiler);
    }
    g_autofree char *of_example = checksum_finish(&example, PART_DIGITS);
    g_autofree char *of_settings = checksum_finish(&settings, PART_DIGITS);
    g_autofree char *of_compiler = checksum_finish(&compiler, PART_DIGITS);
    product->origin = g_strjoin(".", of_example, of_settings, of_compiler, NULL);
}
