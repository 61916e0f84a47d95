#include "pipeline/shown_run.h"

#include "explain/cut_reason.h"
#include "lesson/worksheet.h"
#include "options/access.h"
#include "pipeline/lesson_inputs.h"
#include "wording/embedded.h"

Templates *shown_run_load_templates(const Options *options, GError **error) {
    const char *folder = options->product.templates;
    /* The folder has been checked, but a file in it may be a link. */
    for (const EmbeddedFile *file = embedded_files; folder && file->path; file++) {
        g_autofree char *path = g_build_filename(folder, file->path, NULL);
        if (!access_check(&options->paths, path, error))
            return NULL;
    }
    g_autofree char *overrides = folder ? paths_resolve(&options->paths, folder) : NULL;
    return templates_load(overrides, error);
}

ShownRun *shown_run_new(const Options *given, const Run *borrowed, GError **error) {
    g_autoptr(ShownRun) shown = g_new0(ShownRun, 1);
    const Options *options = shown->options = options_copy(given);
    if (!(shown->templates = shown_run_load_templates(options, error)))
        return NULL;
    if (!borrowed)
        shown->own_run = run_new(&options->build, &options->run, &options->paths, error);
    shown->run = borrowed ? borrowed : shown->own_run;
    if (!shown->run || !run_reached_example(shown->templates, shown->run->trace, error))
        return NULL;
    return g_steal_pointer(&shown);
}

void shown_run_free(ShownRun *shown) {
    g_clear_pointer(&shown->lesson, lesson_free);
    g_clear_pointer(&shown->own_run, run_free);
    g_clear_pointer(&shown->templates, templates_free);
    options_free(shown->options);
    g_free(shown);
}

bool shown_run_add_lesson(ShownRun *shown, GError **error) {
    LessonInputs inputs = lesson_inputs(shown->run->analysis, shown->templates, shown->options);
    Format format = shown->options->product.format;
    inputs.is_text = format == FORMAT_MD || format == FORMAT_TEXT;
    bool has_blanks = inputs.lesson->worksheet && !inputs.lesson->key;
    if (!(shown->lesson = lesson_new(&inputs, error)))
        return false;
    if (has_blanks) /* any step beyond its own would give answers away */
        return worksheet_blank(shown->lesson, &inputs, error);
    const ProductOptions *product = &shown->options->product;
    if (product->format == FORMAT_HTML &&
        (product->part == PART_PAGE || product->part == PART_STEPS))
        lesson_add_tracks(shown->lesson, &inputs, !product->compare);
    return true;
}
