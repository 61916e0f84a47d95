#include "support/example.h"

#include <glib/gstdio.h>

Options *example_options(const char *path, const char *flags) {
    g_autoptr(GError) error = NULL;
    Options *options = options_new();
    options_parse_text(options, flags, FROM_COMMAND_LINE, &error);
    g_assert_no_error(error);
    g_strfreev(options->inputs);
    options->inputs = g_strdupv((char *[]){(char *)path, NULL});
    return options;
}

Run *example_run_file(const char *path, const char *flags) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Options) options = example_options(path, flags);
    Run *run = run_new(options, &error);
    g_assert_no_error(error);
    return run;
}

Run *example_run(const char *name, const char *text, const char *flags) {
    g_autofree char *folder = g_dir_make_tmp("stackstep-test-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    Run *run = example_run_file(path, flags);
    g_remove(path);
    g_rmdir(folder);
    return run;
}
