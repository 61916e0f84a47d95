#include "wording/templates.h"

#include <string.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "wording/embedded.h"

struct Templates {
    GHashTable *texts; /* id to text */
    GPtrArray *override_paths;
};

static bool is_in_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_';
}

const char *template_next_name(const char *text, size_t *length) {
    for (const char *at = text; (at = strchr(at, '{')); at++) {
        if (at[1] != '{')
            continue;
        const char *end = at + 2;
        while (is_in_name(*end))
            end++;
        *length = end + 2 - at;
        if (end > at + 2 && end[0] == '}' && end[1] == '}')
            return at;
    }
    return NULL;
}

static bool check_names(const Templates *templates, const char *id, const char *text,
                        GError **error) {
    const char *original = g_hash_table_lookup(templates->texts, id);
    if (!original)
        return error_set(error, "no phrase is called %s; see templates/wording/ for the names", id);
    for (size_t length = 0; (text = template_next_name(text, &length)); text += length) {
        g_autofree char *name = g_strndup(text, length);
        if (!strstr(original, name))
            return error_set(error, "%s has no %s; use only the names in the original", id, name);
    }
    return true;
}

static bool add_text(Templates *templates, const char *id, const char *text, bool is_override,
                     GError **error) {
    if (is_override && !check_names(templates, id, text, error))
        return false;
    g_hash_table_insert(templates->texts, g_strdup(id), g_strdup(text));
    return true;
}

static bool add_phrases(Templates *templates, const char *text, bool is_override, GError **error) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, error))
        return false;
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        g_auto(GStrv) keys = g_key_file_get_keys(file, *group, NULL, NULL);
        for (char **key = keys; *key; key++) {
            g_autofree char *id = g_strconcat(*group, ".", *key, NULL);
            g_autofree char *phrase = g_key_file_get_value(file, *group, *key, NULL);
            if (!add_text(templates, id, phrase, is_override, error))
                return false;
        }
    }
    return true;
}

static bool add_file(Templates *templates, const char *path, const char *text, bool is_override,
                     GError **error) {
    if (g_str_has_prefix(path, "wording/"))
        return add_phrases(templates, text, is_override, error);
    return add_text(templates, path, text, is_override, error);
}

static bool add_override(Templates *templates, const char *folder, const char *name,
                         GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *text = text_read_file(path, LIMIT_SOURCE_SIZE, error);
    if (!text)
        return false;
    if (!add_file(templates, name, text, true, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    g_ptr_array_add(templates->override_paths, g_steal_pointer(&path));
    return true;
}

static bool add_overrides(Templates *templates, const char *folder, GError **error) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (!add_override(templates, folder, file->path, error))
            return false;
    if (templates->override_paths->len == 0)
        return error_set(error, "%s holds no template; name files as they are in templates/",
                         folder);
    return true;
}

Templates *templates_load(const char *overrides, GError **error) {
    g_autoptr(Templates) templates = g_new0(Templates, 1);
    templates->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    templates->override_paths = g_ptr_array_new_with_free_func(g_free);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (!add_file(templates, file->path, (const char *)file->text, false, error))
            return NULL;
    if (overrides && !add_overrides(templates, overrides, error))
        return NULL;
    return g_steal_pointer(&templates);
}

void templates_free(Templates *templates) {
    g_hash_table_unref(templates->texts);
    g_ptr_array_unref(templates->override_paths);
    g_free(templates);
}

bool template_exists(const char *path) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_equal(file->path, path))
            return true;
    return false;
}

bool templates_has(const Templates *templates, const char *id) {
    return g_hash_table_contains(templates->texts, id);
}

const char *templates_text(const Templates *templates, const char *id) {
    const char *text = g_hash_table_lookup(templates->texts, id);
    if (!text)
        g_error("no template is called %s", id);
    return text;
}

static const char *value_of(const char *wanted, size_t length, va_list all_pairs) {
    const char *value = NULL;
    va_list pairs;
    va_copy(pairs, all_pairs);
    for (const char *name; !value && (name = va_arg(pairs, const char *));) {
        const char *candidate = va_arg(pairs, const char *);
        if (*name == *wanted && strncmp(name, wanted, length) == 0 && name[length] == '\0')
            value = candidate;
    }
    va_end(pairs);
    return value;
}

void templates_append(GString *out, const Templates *templates, const char *id, va_list pairs) {
    const char *rest = templates_text(templates, id);
    size_t length = 0;
    for (const char *at; (at = template_next_name(rest, &length)); rest = at + length) {
        const char *value = value_of(at + 2, length - strlen("{{}}"), pairs);
        if (!value)
            g_error("template %s was given no %.*s", id, (int)length, at);
        buffer_add_bytes(out, rest, at - rest);
        buffer_add(out, value);
    }
    buffer_add(out, rest);
}

char *templates_fill_valist(const Templates *templates, const char *id, va_list pairs) {
    GString *text = g_string_new(NULL);
    templates_append(text, templates, id, pairs);
    return g_string_free(text, FALSE);
}

char *templates_fill(const Templates *templates, const char *id, ...) {
    va_list pairs;
    va_start(pairs, id);
    char *text = templates_fill_valist(templates, id, pairs);
    va_end(pairs);
    return text;
}

const GPtrArray *templates_override_paths(const Templates *templates) {
    return templates->override_paths;
}
