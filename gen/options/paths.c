/* The paths that options name, and which of them a document may read. */
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "options/guard.h"

char *options_resolve_path(const Options *options, const char *path) {
    if (!options->paths.directory || g_str_equal(options->paths.directory, ".") ||
        g_path_is_absolute(path))
        return g_strdup(path);
    return g_build_filename(options->paths.directory, path, NULL);
}

static bool is_readable_in(const char *folder, const char *path) {
    if (!path_holds(folder, path))
        return false;
    g_autofree char *rest = g_strconcat("/", path + strlen(folder), "/", NULL);
    return !strstr(rest, "/.git/"); /* CI systems keep their tokens there */
}

bool options_check_path(const Options *options, const char *path, GError **error) {
    if (!options->paths.root)
        return true;
    g_autofree char *resolved = options_resolve_path(options, path);
    g_autofree char *real = path_real(resolved);
    g_autofree char *root = path_real(options->paths.root);
    for (char **vouched = options->paths.vouched; *vouched; vouched++)
        if (is_readable_in(*vouched, real))
            return true;
    return is_readable_in(root, real) ||
           error_set(error, "%s lies outside the project's root; move it inside, or give --root",
                     path);
}

/* The path starts `skip` characters into the string, which the visitor may replace. */
typedef void PathVisitor(const Options *options, char **holder, size_t skip, void *data);

static void visit_flags(const Options *options, PathVisitor *visit, void *data) {
    for (char **flag = options->build.cflags; *flag; flag++) {
        size_t length = options_path_flag(*flag);
        if (length && (*flag)[length])
            visit(options, flag, length, data);
        else if (length && flag[1])
            visit(options, ++flag, 0, data);
    }
}

static void visit_paths(Options *options, PathVisitor *visit, void *data) {
    for (char **input = options->build.inputs; *input; input++)
        visit(options, input, 0, data);
    for (char **file = options->run.files; *file; file++)
        visit(options, file, 0, data);
    char **singles[] = {&options->run.stdin_path, &options->product.templates,
                        &options->build.sysroot};
    for (size_t i = 0; i < G_N_ELEMENTS(singles); i++)
        if (*singles[i])
            visit(options, singles[i], 0, data);
    visit_flags(options, visit, data);
}

static void respell(const Options *options, char **holder, size_t skip, void *directory) {
    g_autofree char *old = *holder;
    g_autofree char *resolved = options_resolve_path(options, old + skip);
    g_autofree char *way = path_from(directory ? directory : ".", resolved);
    *holder = g_strdup_printf("%.*s%s%s", (int)skip, old, strchr("-@=$", *way) ? "./" : "", way);
}

void options_rebase(Options *options, const char *directory) {
    char *copy = g_strdup(directory);
    visit_paths(options, respell, copy);
    g_free(options->paths.directory);
    options->paths.directory = copy;
}

static void collect(const Options *options, char **holder, size_t skip, void *paths) {
    g_ptr_array_add(paths, options_resolve_path(options, *holder + skip));
}

GPtrArray *options_paths(const Options *options) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    visit_paths((Options *)options, collect, paths);
    return paths;
}

GPtrArray *options_include_folders(const Options *options) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    visit_flags(options, collect, paths);
    for (unsigned i = paths->len; i-- > 0;)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_REGULAR)) /* from -include */
            g_ptr_array_remove_index(paths, i);
    return paths;
}

void options_vouch(Options *options, const char *path) {
    unsigned count = g_strv_length(options->paths.vouched);
    options->paths.vouched = g_renew(char *, options->paths.vouched, count + 2);
    options->paths.vouched[count] = path_real(path);
    options->paths.vouched[count + 1] = NULL;
}
