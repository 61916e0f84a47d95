#include "support/example.h"

#include "explain/cut_reason.h"
#include "support/scratch.h"

Options *example_options(const char *path, const char *flags) {
    g_autoptr(GError) error = NULL;
    Options *options = options_new();
    options_parse_text(options, flags, FROM_COMMAND_LINE, &error);
    g_assert_no_error(error);
    g_strfreev(options->build.inputs);
    options->build.inputs = g_strdupv((char *[]){(char *)path, NULL});
    return options;
}

void remember_options(const Run *run, const Options *options) {
    g_dataset_set_data_full(run, "options", options_copy(options), (GDestroyNotify)options_free);
}

Options *options_of(const Run *run) {
    return g_dataset_get_data(run, "options");
}

const Templates *builtin_templates(void) {
    static Templates *templates;
    if (g_once_init_enter(&templates))
        g_once_init_leave(&templates, templates_load(NULL, NULL));
    return templates;
}

Run *example_try(const Options *options, GError **error) {
    g_autoptr(Run) run = run_new(&options->build, &options->run, &options->paths, error);
    if (!run || !run_reached_example(builtin_templates(), run->trace, error))
        return NULL;
    remember_options(run, options);
    return g_steal_pointer(&run);
}

Run *example_run_file(const char *path, const char *flags) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Options) options = example_options(path, flags);
    Run *run = example_try(options, &error);
    g_assert_no_error(error);
    return run;
}

Run *example_run_saved(const char *name, const char *text, const char *flags,
                       ExampleRunner *runner) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename(scratch->folder, name, NULL);
    scratch_write(scratch, name, text);
    return runner(path, flags);
}

Run *example_run(const char *name, const char *text, const char *flags) {
    return example_run_saved(name, text, flags, example_run_file);
}
