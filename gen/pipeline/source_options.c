#include "pipeline/source_options.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "compile/compile.h"

#define OPTIONS_COMMENT "^\\s*(?://+|/\\*+|\\*|#+|;+)\\s*stackstep:(.*?)(?:\\*/.*)?$"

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
    g_autoptr(GRegex) comment =
        g_regex_new(OPTIONS_COMMENT, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autofree char *seen = text_as_seen(text);
    GStrv lines = g_strsplit(seen, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *whole = *line;
        g_autoptr(GMatchInfo) match = NULL;
        bool found = strchr(whole, ':') && g_regex_match(comment, whole, 0, &match);
        *line = found ? g_match_info_fetch(match, 1) : g_strdup("");
    }
    return lines;
}

char *source_options_text(const Options *options) {
    g_auto(GStrv) lines =
        source_is_text(options->build.inputs[0]) ? read_comments(options, 0, NULL) : NULL;
    GString *text = g_string_new(NULL);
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
    drop_repeated_inputs(options);
    options->lesson.worksheet |= options->lesson.key;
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
