/* The paths that options name, and which of them a document may read. */
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "options/guard.h"

char *paths_resolve(const PathOptions *paths, const char *path) {
    if (!paths->directory || g_str_equal(paths->directory, ".") || g_path_is_absolute(path))
        return g_strdup(path);
    return g_build_filename(paths->directory, path, NULL);
}

static bool is_readable_in(const char *folder, const char *path) {
    if (!path_holds(folder, path))
        return false;
    g_autofree char *rest = g_strconcat("/", path + strlen(folder), "/", NULL);
    return !strstr(rest, "/.git/"); /* CI systems keep their tokens there */
}

bool paths_check(const PathOptions *paths, const char *path, GError **error) {
    if (!paths->root)
        return true;
    g_autofree char *resolved = paths_resolve(paths, path);
    g_autofree char *real = path_real(resolved);
    g_autofree char *root = path_real(paths->root);
    for (char **vouched = paths->vouched; *vouched; vouched++)
        if (is_readable_in(*vouched, real))
            return true;
    return is_readable_in(root, real) ||
           error_set(error, "%s lies outside the project's root; move it inside, or give --root",
                     path);
}

void paths_vouch(PathOptions *paths, const char *path) {
    unsigned count = g_strv_length(paths->vouched);
    paths->vouched = g_renew(char *, paths->vouched, count + 2);
    paths->vouched[count] = path_real(path);
    paths->vouched[count + 1] = NULL;
}

char *paths_respell(const PathOptions *paths, const char *path, const char *folder) {
    g_autofree char *resolved = paths_resolve(paths, path);
    g_autofree char *way = path_from(folder ? folder : ".", resolved);
    return g_strconcat(strchr("-@=$", *way) ? "./" : "", way, NULL);
}

/* The path in a word of compiler flags, or NULL: it follows its flag, or else is the next word. */
static const char *path_in_flags(char *const *flags, size_t index) {
    size_t before = index ? options_path_flag(flags[index - 1]) : 0;
    if (before && !flags[index - 1][before])
        return flags[index];
    size_t length = options_path_flag(flags[index]);
    return length && flags[index][length] ? flags[index] + length : NULL;
}

void paths_respell_flags(const PathOptions *paths, GStrv flags, const char *folder) {
    for (size_t i = 0; flags[i]; i++) {
        const char *path = path_in_flags(flags, i);
        if (!path)
            continue;
        g_autofree char *old = flags[i];
        g_autofree char *way = paths_respell(paths, path, folder);
        flags[i] = g_strdup_printf("%.*s%s", (int)(path - old), old, way);
    }
}

GPtrArray *paths_in_flags(const PathOptions *paths, char *const *flags) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; flags[i]; i++)
        if (path_in_flags(flags, i))
            g_ptr_array_add(found, paths_resolve(paths, path_in_flags(flags, i)));
    return found;
}

GPtrArray *paths_include_folders(const PathOptions *paths, char *const *flags) {
    GPtrArray *folders = paths_in_flags(paths, flags);
    for (unsigned i = folders->len; i-- > 0;)
        if (g_file_test(folders->pdata[i], G_FILE_TEST_IS_REGULAR)) /* from -include */
            g_ptr_array_remove_index(folders, i);
    return folders;
}

static bool names_input(const OptionSpec *spec) {
    return spec->section < SECTION_OUTPUT &&
           (spec->kind == OPTION_PATH || spec->kind == OPTION_PATHS);
}

void options_rebase(Options *options, const char *directory) {
    for (const OptionSpec *spec = option_table; spec->name; spec++) {
        if (!names_input(spec))
            continue;
        bool is_list = spec->kind == OPTION_PATHS;
        char **list =
            is_list ? OPTION_FIELD(GStrv, options, spec) : &OPTION_FIELD(char *, options, spec);
        for (size_t i = 0; (is_list || i == 0) && list[i]; i++) {
            g_autofree char *old = list[i];
            list[i] = paths_respell(&options->paths, old, directory);
        }
    }
    paths_respell_flags(&options->paths, options->build.cflags, directory);
    char *copy = g_strdup(directory);
    g_free(options->paths.directory);
    options->paths.directory = copy;
}

GPtrArray *options_paths(const Options *options) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (const OptionSpec *spec = option_table; spec->name; spec++) {
        if (!names_input(spec))
            continue;
        char *const *list = spec->kind == OPTION_PATHS
                                ? OPTION_FIELD(GStrv, options, spec)
                                : (char *[]){OPTION_FIELD(char *, options, spec), NULL};
        for (; *list; list++)
            g_ptr_array_add(found, paths_resolve(&options->paths, *list));
    }
    g_ptr_array_extend_and_steal(found, paths_in_flags(&options->paths, options->build.cflags));
    return found;
}
