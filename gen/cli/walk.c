/* The main command: one example to one page. */
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "cli/cli.h"
#include "cli/output.h"
#include "pipeline/source_options.h"
#include "publish/depfile.h"
#include "publish/page.h"

static const struct {
    const char *format, *extensions;
} formats[] = {
    {"md", "md markdown mdx"},
    {"html", "html htm"},
    {"text", "txt text"},
    {"svg", "svg"},
    {"png", "png"},
    {"json", "json"},
    {"pdf", "pdf"},
    {"tikz", "tex tikz"},
};

/* NULL if the extension is none of ours. */
static const char *format_of(const char *path) {
    for (size_t i = 0; path && i < G_N_ELEMENTS(formats); i++)
        if (path_has_extension(path, formats[i].extensions))
            return formats[i].format;
    return NULL;
}

static bool choose_format(Options *options, GError **error) {
    if (options_given(options, "format"))
        return true;
    const char *format = format_of(options->command.output);
    g_autofree char *name =
        g_path_get_basename(options->command.output ? options->command.output : "stdout");
    if (!format && strchr(name, '.') && !g_file_test(options->command.output, G_FILE_TEST_IS_DIR))
        return error_set(error,
                         "the extension of %s names no format; use .md, .html, .txt, .svg, "
                         ".png, .pdf, .tex or .json, or give --format",
                         options->command.output);
    return options_set(options, "format", format ? format : "md", FROM_COMMAND_LINE, error);
}

/* Outputs may not meet each other, nor land on somebody's source file. */
static bool check_outputs(const Options *options, GError **error) {
    const char *paths[] = {options->command.output, options->command.answers,
                           options->command.keep_elf, options->command.gdb_script,
                           options->command.depfile};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (!paths[i])
            continue;
        if (!g_hash_table_add(seen, path_real(paths[i])))
            return error_set(error, "%s is named for two outputs; give each its own", paths[i]);
        if (g_file_test(paths[i], G_FILE_TEST_IS_DIR))
            return error_set(error, "%s is a folder; name a file in it", paths[i]);
        if ((source_is_text(paths[i]) || path_has_extension(paths[i], "h")) &&
            g_file_test(paths[i], G_FILE_TEST_EXISTS))
            return error_set(error, "%s is a source file; write to another file", paths[i]);
    }
    if (options->command.depfile && !options->command.output)
        return error_set(error, "--depfile needs the page's name for its rule; give -o too");
    if (options->product.value && (options->command.output || options->command.answers))
        return error_set(error, "--value prints to stdout; leave out -o and --answers");
    return true;
}

static Options *prepare(const Options *given, GError **error) {
    if (!given->build.inputs[0]) {
        error_set(error, "no example was named; try `stackstep add.c`, or `stackstep --help`");
        return NULL;
    }
    g_autoptr(Options) options = options_copy(given);
    if (g_strcmp0(options->command.output, "-") == 0)
        options_unset(options, "output");
    if (options->command.answers)
        options_set(options, "worksheet", NULL, FROM_COMMAND_LINE, NULL);
    return check_outputs(options, error) && choose_format(options, error)
               ? g_steal_pointer(&options)
               : NULL;
}

static GBytes *finish(const Options *options, Product *product, const char *path) {
    if (!options->product.value)
        return page_finish(product, options, path);
    g_autofree char *value = page_body(product->page, FORMAT_TEXT, NULL);
    char *line = g_strconcat(value, "\n", NULL);
    return g_bytes_new_take(line, strlen(line));
}

/* Whether what is there now must be looked at first. */
static bool replaces_file(const Options *options, const char *path) {
    return !options->command.force && !output_is_stream(path);
}

static bool add_page(GPtrArray *files, const Options *options, Product *product, const char *path,
                     GError **error) {
    output_files_add(files, path, finish(options, product, path));
    return output_spares_inputs(files, product, error) &&
           (!replaces_file(options, path) ||
            page_may_replace(path, options->product.format, error));
}

static bool add_answers(GPtrArray *files, Pipeline *pipeline, const Options *worksheet,
                        GError **error) {
    g_autoptr(Options) options = options_copy(worksheet);
    options_unset(options, "keep-elf");
    options_unset(options, "gdb-script");
    options_set(options, "key", NULL, FROM_COMMAND_LINE, NULL);
    if (format_of(options->command.answers))
        options_set(options, "format", format_of(options->command.answers), FROM_COMMAND_LINE,
                    NULL);
    g_autoptr(Product) key = pipeline_make(pipeline, options, error);
    return key && add_page(files, options, key, options->command.answers, error);
}

static GBytes *rule_for(const char *target, Product *product) {
    g_autoptr(GPtrArray) products = g_ptr_array_new();
    GString *rule = g_string_new(NULL);
    g_ptr_array_add(products, product);
    depfile_append(rule, target, products);
    return g_string_free_to_bytes(rule);
}

static bool add_side_files(GPtrArray *files, const Options *options, Product *product,
                           GError **error) {
    g_autoptr(GBytes) rule =
        options->command.depfile ? rule_for(options->command.output, product) : NULL;
    const struct {
        const char *path;
        GBytes *content;
        SignedKind kind;
    } sides[] = {
        {options->command.keep_elf, product->elf, SIGNED_ELF},
        {options->command.gdb_script, product->gdb_script, SIGNED_TEXT},
        {options->command.depfile, rule, SIGNED_TEXT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        if (!sides[i].content)
            continue;
        GBytes *content = signature_add(sides[i].content, sides[i].kind);
        output_files_add(files, sides[i].path, content)->executable = sides[i].kind == SIGNED_ELF;
        if (!output_spares_inputs(files, product, error) ||
            (replaces_file(options, sides[i].path) &&
             !signature_check(sides[i].path, sides[i].kind, SIGNATURE_FORCE, error)))
            return false;
    }
    return true;
}

static bool write_outputs(Pipeline *pipeline, const Options *options, Product *product,
                          GError **error) {
    g_autoptr(GPtrArray) files = output_files_new();
    output_take_pins(files, product);
    if (!add_side_files(files, options, product, error) ||
        (options->command.answers && !add_answers(files, pipeline, options, error)) ||
        (options->command.output &&
         !add_page(files, options, product, options->command.output, error)) ||
        !output_write(files, error))
        return false;
    g_autoptr(GBytes) page = options->command.output ? NULL : finish(options, product, NULL);
    return !page || cli_print_bytes(page, error);
}

int command_walk(const Options *given, GError **error) {
    g_autoptr(Options) options = prepare(given, error);
    if (!options)
        return EXIT_BAD;
    g_autoptr(Pipeline) pipeline = pipeline_new(options->command.pin ? PINS_RENEW : PINS_READ);
    g_autoptr(Product) product = pipeline_make(pipeline, options, error);
    if (!product || !write_outputs(pipeline, options, product, error))
        return EXIT_BAD;
    cli_warn(product->warnings);
    return product->cut_short ? EXIT_CUT_SHORT : EXIT_DONE;
}
