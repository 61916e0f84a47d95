#include "pipeline/source_options.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "compile/compile.h"
#include "compile/option_comments.h"
#include "options/table.h"
#include "pipeline/course_options.h"

/* A formatter has joined the comment to the end of a long one above it. */
#define REFLOWED "^\\s*(?://|\\*).*\\w.*\\sstackstep:\\s+-[-O]"

bool source_is_text(const char *path) {
    Language language;
    return language_of_file(path, &language);
}

char *source_folder(const Options *options) {
    g_autofree char *first = paths_resolve(&options->paths, options->build.inputs[0]);
    return g_path_get_dirname(first);
}

/* For each line of an input, the options that it holds: "" for most. */
static GStrv read_comments(const Options *options, unsigned index, GError **error) {
    g_autofree char *path = paths_resolve(&options->paths, options->build.inputs[index]);
    g_autofree char *text = index == 0 && options->build.source_text
                                ? g_strdup(options->build.source_text)
                                : text_read_file(path, LIMIT_SOURCE_SIZE, error);
    if (!text)
        return NULL;
    g_autofree char *unwrapped = option_comments_unwrap(text);
    g_auto(GStrv) lines = g_strsplit(unwrapped, "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        g_autofree char *whole = lines[i];
        char *words = option_comments_read(whole);
        lines[i] = words ? words : g_strdup("");
        if (i && !words && strstr(whole, "stackstep:") && !strstr(whole, "//:") &&
            g_regex_match_simple(REFLOWED, whole, G_REGEX_RAW, 0)) {
            error_set(error,
                      "%s:%u: options are read only from the start of a comment; give them "
                      "a line of their own, after an empty one",
                      path, i + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&lines);
}

/* Those that name no file, as words. */
static GString *course_defaults(const Options *options) {
    g_autoptr(Options) defaults = options_new_layer(options, NULL);
    GString *text = g_string_new(NULL);
    course_options_apply(defaults, NULL);
    options_rebase(defaults, options->paths.root);
    for (const OptionSpec *spec = option_table; spec->name; spec++) {
        if (!option_is_given(defaults, spec) || spec->kind == OPTION_PATH ||
            spec->kind == OPTION_PATHS || spec->kind == OPTION_TEXTS)
            continue;
        g_autoptr(GPtrArray) values = option_values(defaults, spec);
        g_autofree char *value = g_shell_quote(values->pdata[0]);
        g_string_append_printf(text, "%s--%s=%s", text->len ? " " : "", spec->name, value);
    }
    return text;
}

char *source_options_text(const Options *options) {
    g_auto(GStrv) lines =
        source_is_text(options->build.inputs[0]) ? read_comments(options, 0, NULL) : NULL;
    GString *text = course_defaults(options);
    for (char **line = lines; line && *line; line++)
        if (*g_strstrip(*line))
            g_string_append_printf(text, "%s%s", text->len ? " " : "", *line);
    return g_string_free(text, FALSE);
}

static bool apply_input(Options *options, unsigned index, GError **error) {
    g_auto(GStrv) lines = read_comments(options, index, error);
    if (!lines)
        return false;
    g_autofree char *path = paths_resolve(&options->paths, options->build.inputs[index]);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(Options) layer = options_new_layer(options, folder);
    for (unsigned i = 0; lines[i]; i++) {
        if (*lines[i] && !options_parse_text(layer, lines[i], FROM_DOCUMENT, error)) {
            g_prefix_error(error, "%s:%u: ", path, i + 1);
            return false;
        }
    }
    options_rebase(layer, options->paths.directory);
    options_merge(options, layer, LAYER_UNDER);
    return true;
}

/* A comment may name a file that the command line named too. */
static void drop_repeated_inputs(Options *options) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char **kept = options->build.inputs;
    for (char **input = options->build.inputs; *input; input++) {
        g_autofree char *path = paths_resolve(&options->paths, *input);
        if (g_hash_table_add(seen, g_canonicalize_filename(path, NULL)))
            *kept++ = *input;
        else
            g_free(*input);
    }
    *kept = NULL;
}

bool source_options_apply(Options *options, GError **error) {
    unsigned count = g_strv_length(options->build.inputs);
    for (unsigned i = 0; i < count; i++)
        if (source_is_text(options->build.inputs[i]) && !apply_input(options, i, error))
            return false;
    if (!course_options_apply(options, error))
        return false;
    drop_repeated_inputs(options);
    options->lesson.worksheet |= options->lesson.key;
    options->view.tex_fonts = format_is_tex(options->product.format);
    return true;
}

Options *source_options_compared(const Options *options, GError **error) {
    g_autofree char *folder = source_folder(options);
    g_autoptr(Options) layer = options_new_layer(options, folder);
    if (!options_parse_text(layer, options->product.compare, options->product.compare_origin,
                            error)) {
        g_prefix_error(error, "in --compare: ");
        return NULL;
    }
    if (layer->product.compare || layer->build.inputs[0]) {
        error_set(error, "--compare takes options that build the same source another way, "
                         "such as '-O2'; remove the rest");
        return NULL;
    }
    Options *compared = options_copy(options);
    options_rebase(layer, options->paths.directory);
    options_merge(compared, layer, LAYER_OVER);
    return compared;
}
