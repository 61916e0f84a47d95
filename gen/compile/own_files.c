/* The compiler's own files that lie outside the usual folders: a sysroot, as conda's compilers
 * have, or clang's configuration files. Asking takes a run of the compiler, so it is done only once
 * the confinement has refused it something. The question holds nothing of the example's. */
#include <string.h>

#include "base/path.h"
#include "compile/build.h"

#define CONFIGURATION "Configuration file: "

static void add_path(GPtrArray *paths, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_EXISTS))
        g_ptr_array_add(paths, path_real(path));
}

/* Never all of it: a sysroot may be `/`. */
static void add_sysroot(GPtrArray *paths, const char *sysroot) {
    static const char *const folders[] = {"include",     "lib",     "lib32",     "lib64",
                                          "usr/include", "usr/lib", "usr/lib32", "usr/lib64"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        add_path(paths, sysroot, folders[i]);
}

/* One may include others beside it. */
static void add_configuration(GPtrArray *paths, const char *file) {
    g_autofree char *folder = g_path_get_dirname(file);
    add_path(paths, g_str_has_suffix(folder, "/clang") ? folder : file, NULL);
}

static void add_command_paths(GPtrArray *paths, const char *command) {
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(command, NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        if (g_str_has_prefix(*word, "--sysroot="))
            add_sysroot(paths, strchr(*word, '=') + 1);
        else if (g_str_equal(*word, "-isysroot") && word[1])
            add_sysroot(paths, word[1]);
        else if (g_str_has_suffix(*word, "-isystem") && word[1])
            add_path(paths, word[1], NULL);
        else if (g_str_has_prefix(*word, "-L"))
            add_path(paths, (*word)[2] ? *word + 2 : word[1] ? word[1] : "", NULL);
    }
}

void build_ask_for_own_files(Build *build) {
    g_autoptr(GPtrArray) command = build_compiler_command(build);
    g_autoptr(GString) said = g_string_new(NULL);
    command_add(command, "-###", "-xc", "/dev/null", NULL);
    ToolRun run = {.arguments = (char **)command->pdata,
                   .folder = build->workspace->folder,
                   .ruleset = -1,
                   .out = said,
                   .err = said};
    build->own_files = g_ptr_array_new_with_free_func(g_free);
    workspace_run(build->workspace, &run, NULL);
    g_auto(GStrv) lines = g_strsplit(said->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, CONFIGURATION))
            add_configuration(build->own_files, *line + strlen(CONFIGURATION));
        else if (**line == ' ')
            add_command_paths(build->own_files, *line);
    }
    for (unsigned i = 0; i < build->own_files->len; i++)
        g_ptr_array_add(build->readable, g_strdup(build->own_files->pdata[i]));
}
