#include "base/project.h"

#include <string.h>

#include "base/path.h"

char *project_work_tree(const char *path) {
    for (char *folder = path_real(path);;) {
        g_autofree char *git = g_build_filename(folder, ".git", NULL);
        if (g_file_test(git, G_FILE_TEST_EXISTS))
            return folder;
        g_autofree char *tried = folder;
        if (g_str_equal(tried, "/"))
            return NULL;
        folder = g_path_get_dirname(tried);
    }
}

static char *join(const char *folder, const char *name) {
    return g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

static bool is_plain_file(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

GPtrArray *project_walk(const char *folder) {
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = path_list(folder);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = join(folder, name);
        if (is_plain_file(path))
            g_ptr_array_add(files, g_steal_pointer(&path));
        else if (name[0] != '.' && !g_str_equal(name, "node_modules") &&
                 !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_extend_and_steal(files, project_walk(path));
    }
    return files;
}

/* One name to a line; git writes an unusual name as a C string. */
static char *ask_git(const char *root) {
    /* A file system monitor is a command that the folder's own settings could name. */
    const char *command[] = {
        "git", "-c", "core.fsmonitor=", "ls-files", "-co", "--exclude-standard", NULL};
    g_autofree char *listing = NULL;
    int status = 0;
    bool ran =
        g_spawn_sync(root, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                     NULL, NULL, &listing, NULL, &status, NULL);
    return ran && status == 0 && *listing ? g_steal_pointer(&listing) : NULL;
}

GPtrArray *project_files(const char *root) {
    g_autofree char *folder = path_from(".", root);
    g_autofree char *listing = ask_git(root);
    if (!listing)
        return project_walk(folder);
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(listing), "\n", -1);
    for (char **line = lines; *line; line++) {
        bool quoted = **line == '"';
        g_autofree char *bare = g_strndup(*line + quoted, strlen(*line) - 2 * quoted);
        g_autofree char *name = g_strcompress(bare);
        g_autofree char *path = join(folder, name);
        if (is_plain_file(path))
            g_ptr_array_add(files, g_steal_pointer(&path));
    }
    return files;
}
