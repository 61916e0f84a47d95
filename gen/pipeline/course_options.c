#include "pipeline/course_options.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/project.h"
#include "base/text.h"
#include "options/table.h"

#define GROUP "stackstep"

char *course_options_path(const PathOptions *paths) {
    g_autofree char *tree = paths->root ? project_work_tree(paths->root) : NULL;
    g_autofree char *folder = paths->root ? path_real(paths->root) : NULL;
    for (char *end = folder ? strchr(folder, '\0') : NULL; end;
         end = tree ? NULL : strrchr(folder, '/')) {
        *end = '\0';
        g_autofree char *path = g_strconcat(folder, "/" COURSE_OPTIONS_FILE, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* As in a region, a value may stand in quotes. */
static const char *unquote(char *value) {
    char *last = g_strstrip(value) + strlen(value) - (*value != '\0');
    if (last == value || !strchr("\"'", *value) || strchr(value + 1, *value) != last)
        return value;
    *last = '\0';
    return value + 1;
}

static bool read_group(Options *layer, GKeyFile *file, const char *group, GError **error) {
    if (g_ascii_strcasecmp(group, GROUP) != 0)
        return error_set(error, "unknown group [%s]; write [" GROUP "]", group);
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; *key; key++) {
        const char *name = *key + strspn(*key, "-");
        const OptionSpec *spec = option_find(name);
        if (spec && word_in("src value format part", spec->name))
            return error_set(error, "%s is for one page to set, not for a course; remove it", name);
        if (spec && option_is_given(layer, spec))
            return error_set(error, "%s is set twice; keep one", name);
        g_autofree char *value = g_key_file_get_value(file, group, *key, NULL);
        if (!options_set(layer, name, unquote(value), FROM_DOCUMENT, error))
            return false;
    }
    return true;
}

static bool read_file(Options *layer, const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK)) /* an error would quote what it leads to */
        return error_set(error, "this is a link; make it a file");
    g_autofree char *text = text_read_file(path, LIMIT_SOURCE_SIZE, error);
    if (!text)
        return false;
    g_autofree char *seen = text_as_seen(text);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) cause = NULL;
    if (!g_key_file_load_from_data(file, seen, -1, G_KEY_FILE_KEEP_TRANSLATIONS, &cause))
        return error_set(error,
                         "%s; write [" GROUP
                         "], then lines such as syntax=att, and start a comment with #",
                         cause->message);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++)
        if (!read_group(layer, file, *group, error))
            return false;
    return true;
}

bool course_options_apply(Options *options, GError **error) {
    g_autofree char *path = course_options_path(&options->paths);
    if (!path)
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(Options) layer = options_new_layer(options, folder);
    if (!read_file(layer, path, error)) {
        g_autofree char *shown = path_from(".", path);
        g_prefix_error(error, "%s: ", shown);
        return false;
    }
    options_rebase(layer, options->paths.directory);
    options_merge(options, layer, LAYER_UNDER);
    return true;
}
