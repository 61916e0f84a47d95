#include "pipeline/pipeline.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "explain/cut_reason.h"
#include "gdb/script.h"
#include "inspect/quote.h"
#include "lesson/worksheet.h"
#include "pipeline/cache.h"
#include "pipeline/digest.h"
#include "pipeline/lesson_inputs.h"
#include "pipeline/origin.h"
#include "pipeline/source_options.h"
#include "render/render.h"
#include "wording/embedded.h"

typedef struct {
    Run *run;
    char *key;
} KeptRun;

struct Pipeline {
    PinPolicy pins;
    KeptRun first, second;
};

/* One of the two builds that a product can show. */
typedef struct {
    Options *options;
    PinState pin;
    const Run *run;
    Lesson *lesson;
} ShownBuild;

static void build_clear(ShownBuild *build) {
    g_clear_pointer(&build->lesson, lesson_free);
    g_clear_pointer(&build->options, options_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShownBuild, build_clear)

static void forget(KeptRun *kept) {
    g_clear_pointer(&kept->run, run_free);
    g_clear_pointer(&kept->key, g_free);
}

Pipeline *pipeline_new(PinPolicy pins) {
    Pipeline *pipeline = g_new0(Pipeline, 1);
    pipeline->pins = pins;
    return pipeline;
}

void pipeline_free(Pipeline *pipeline) {
    forget(&pipeline->first);
    forget(&pipeline->second);
    g_free(pipeline);
}

char *pipeline_run_key(const Options *options) {
    Checksum digest = checksum_start();
    digest_add_options(&digest, options, SECTION_RUN, "/");
    digest_add_text(&digest, options->build.source_text);
    digest_add_text(&digest, options->product.templates);
    digest_add_text(&digest, options->view.syntax == SYNTAX_ATT ? "att" : NULL);
    return checksum_finish(&digest, CHECKSUM_DIGITS);
}

/* The folder has been checked, but a file in it may be a link. */
static bool check_templates(const Options *options, GError **error) {
    for (const EmbeddedFile *file = embedded_files; options->product.templates && file->path;
         file++) {
        g_autofree char *path = g_build_filename(options->product.templates, file->path, NULL);
        if (!paths_check(&options->paths, path, error))
            return false;
    }
    return true;
}

static bool check_side_files(const Options *options, GError **error) {
    const char *input = options->build.inputs[0];
    Language language = LANGUAGE_C;
    bool is_listing = language_of_file(input, &language) && language == LANGUAGE_LISTING;
    return !is_listing || (!options->command.keep_elf && !options->command.gdb_script) ||
           error_set(error,
                     "%s is a listing, so there is no ELF to keep or debug; leave out "
                     "--keep-elf and --gdb-script",
                     input);
}

static bool settle_options(ShownBuild *first, ShownBuild *second, PinPolicy pins, GError **error) {
    if (!source_options_apply(first->options, error) || !check_side_files(first->options, error))
        return false;
    if (first->options->product.compare &&
        !(second->options = source_options_compared(first->options, error)))
        return false;
    ShownBuild *builds[] = {first, second};
    for (size_t i = 0; i < G_N_ELEMENTS(builds) && builds[i]->options; i++)
        if (!check_templates(builds[i]->options, error) ||
            !pin_attach(builds[i]->options, pins, &builds[i]->pin, error))
            return false;
    return true;
}

static bool run_build(ShownBuild *build, KeptRun *kept, GError **error) {
    g_autofree char *key = pipeline_run_key(build->options);
    if (g_strcmp0(key, kept->key) != 0) {
        forget(kept);
        if (!(kept->run = run_new(build->options, error)))
            return false;
        kept->key = g_steal_pointer(&key);
    }
    build->run = kept->run;
    return true;
}

static bool quote(Product *product, const ShownBuild *build, GError **error) {
    const Options *options = build->options;
    QuoteInputs inputs = {build->run->analysis, build->run->templates, options->plan.group,
                          &options->view};
    g_autoptr(Quote) quoted = quote_new(&inputs, options->plan.steps ? options->plan.steps : "end",
                                        options->product.value, error);
    if (!quoted)
        return false;
    char *text = quote_text(inputs.templates, quoted);
    product->page = g_bytes_new_take(text, strlen(text));
    return true;
}

static LessonInputs inputs_of(const ShownBuild *build) {
    return lesson_inputs(build->run->analysis, build->run->templates, build->options);
}

static bool render_page(Product *product, ShownBuild *first, ShownBuild *second, GError **error) {
    const Options *options = first->options;
    LessonInputs inputs[2] = {inputs_of(first),
                              second->run ? inputs_of(second) : (LessonInputs){0}};
    if (!(first->lesson = lesson_new(&inputs[0], error)) ||
        (second->run && !(second->lesson = lesson_new(&inputs[1], error))))
        return false;
    if (options->command.gdb_script)
        product->gdb_script = gdb_script_write(first->lesson, first->run->trace, &options->run);
    if (options->lesson.worksheet && !options->lesson.key &&
        (!worksheet_blank(first->lesson, &inputs[0], error) ||
         (second->lesson && !worksheet_blank(second->lesson, &inputs[1], error))))
        return false;
    product->page = render_lesson(first->lesson, second->lesson, &options->product, error);
    return product->page != NULL;
}

static void append_warnings(GString *warnings, const Run *run) {
    const Trace *trace = run->trace;
    if (run->program->diagnostics) {
        g_autofree char *diagnostics = g_strchomp(g_strdup(run->program->diagnostics));
        g_string_append_printf(warnings, "%s\n", diagnostics);
    }
    for (unsigned i = 0; i < trace->files_missing->len; i++) {
        g_autofree char *file = text_printable(trace->files_missing->pdata[i]);
        g_string_append_printf(
            warnings, "%s: warning: the example could not open %s; give it a copy with --file %s\n",
            run->program->name, file, file);
    }
    if (trace->ending.kind == END_CUT_SHORT) {
        g_autofree char *reason = cut_reason_text(run->templates, run->image, &trace->ending.cut);
        g_string_append_printf(warnings, "%s: the run was cut short: %s\n", run->program->name,
                               reason);
    }
}

static void describe(Product *product, const ShownBuild *first, const ShownBuild *second) {
    const Lesson *lesson = first->lesson;
    const Program *program = first->run->program;
    product->title = g_strdup(lesson ? lesson->title : "");
    product->introduction = g_strdup(lesson ? lesson->introduction : "");
    product->compiler = g_strdup(program->compiler ? program->compiler : "");
    product->first_shown =
        lesson && lesson->scenes->len ? ((Scene *)lesson->scenes->pdata[0])->number : 0;
    GString *warnings = g_string_new(NULL);
    const ShownBuild *builds[] = {first, second};
    for (size_t i = 0; i < G_N_ELEMENTS(builds) && builds[i]->run; i++) {
        append_warnings(warnings, builds[i]->run);
        product->cut_short |= builds[i]->run->trace->ending.kind == END_CUT_SHORT;
        if (builds[i]->pin == PIN_NEW)
            pin_save(builds[i]->options, builds[i]->run->program, product->new_pins);
    }
    product->warnings = g_string_free(warnings, FALSE);
    origin_record(product, first->options, first->run, second->run);
}

static Product *make_afresh(Pipeline *pipeline, ShownBuild *first, ShownBuild *second,
                            GError **error) {
    if (!run_build(first, &pipeline->first, error) ||
        (second->options && !run_build(second, &pipeline->second, error)))
        return NULL;
    const Options *options = first->options;
    g_autoptr(Product) product = product_new();
    if (options->command.keep_elf)
        product->elf = g_bytes_ref(first->run->program->elf);
    if (options->product.value ? !quote(product, first, error)
                               : !render_page(product, first, second, error))
        return NULL;
    describe(product, first, second);
    return g_steal_pointer(&product);
}

/* A pipe can be read only once, and a PNG depends on the fonts that are installed. */
static bool can_cache(const Options *options) {
    g_autoptr(GPtrArray) paths = options_paths(options);
    for (unsigned i = options->build.source_text ? 1 : 0; i < paths->len; i++)
        if (!g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            return false;
    return !options->command.no_cache && !options->command.keep_elf &&
           !options->command.gdb_script && options->product.format != FORMAT_PNG;
}

Product *pipeline_make(Pipeline *pipeline, const Options *options, GError **error) {
    g_auto(ShownBuild) first = {.options = options_copy(options)};
    g_auto(ShownBuild) second = {0};
    if (!settle_options(&first, &second, pipeline->pins, error))
        return NULL;
    bool cached = first.pin != PIN_NEW && second.pin != PIN_NEW && can_cache(first.options);
    g_autoptr(CacheKey) key = cached ? cache_key_new(first.options, second.options) : NULL;
    Product *product = key ? cache_find(key) : NULL;
    if (!product && (product = make_afresh(pipeline, &first, &second, error)) && key)
        cache_store(key, product);
    if (product)
        product->has_stale_pin = first.pin == PIN_STALE || second.pin == PIN_STALE;
    return product;
}
