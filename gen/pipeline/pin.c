#include "pipeline/pin.h"

#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "pipeline/digest.h"
#include "pipeline/source_options.h"

/* After this line comes "DIGEST PATH" for each source, an empty line, and the compiler's output. */
#define PIN_HEADER "stackstep pin 1\n"
#define SUM_LENGTH 16

static bool is_compiled(const Options *options) {
    for (char **input = options->inputs; *input; input++)
        if (path_has_extension(*input, "c s asm"))
            return true;
    return false;
}

static char *pin_path(const Options *options) {
    g_autofree char *folder = source_folder(options);
    g_autofree char *real_folder = path_real(folder);
    g_autoptr(GChecksum) digest = digest_new();
    digest_add_options(digest, options, SECTION_BUILD, folder);
    digest_add_text(digest, options->source_text);
    g_autofree char *name = g_path_get_basename(options->inputs[0]);
    return g_strdup_printf("%s/.stackstep/%s.%.8s.pin", real_folder, name,
                           g_checksum_get_string(digest));
}

/* Of the text, so that a checkout with other line ends keeps its pins. */
static char *source_line(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = text_read_file(path, LIMIT_SOURCE_SIZE, NULL);
    g_autoptr(GChecksum) digest = digest_new();
    if (text)
        digest_add_text(digest, text);
    else
        digest_add_file(digest, path); /* the data of an .incbin */
    return g_strdup_printf("%.*s %s", SUM_LENGTH, g_checksum_get_string(digest), name);
}

static bool is_current(const Options *options, const char *folder, const char *line) {
    if (strlen(line) <= SUM_LENGTH)
        return false;
    const char *name = line + SUM_LENGTH + 1;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *real = path_real(path);
    if (!options_check_path(options, real, NULL) || !g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autofree char *present = source_line(folder, name);
    return g_str_equal(line, present);
}

static char *read_pin(const Options *options, const char *path) {
    g_autofree char *text = text_read_file(path, LIMIT_INPUT_SIZE, NULL);
    char *gap = text && g_str_has_prefix(text, PIN_HEADER) ? strstr(text, "\n\n") : NULL;
    if (!gap)
        return NULL;
    *gap = '\0';
    g_autofree char *folder = source_folder(options);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines + 1; *line; line++)
        if (!is_current(options, folder, *line))
            return NULL;
    return g_strdup(gap + 2);
}

bool pin_attach(Options *options, PinPolicy policy, bool *is_new, GError **error) {
    *is_new = false;
    if (!is_compiled(options))
        return true;
    g_autofree char *path = pin_path(options);
    g_autofree char *shelf = g_path_get_dirname(path);
    if (policy != PINS_RENEW && !g_file_test(shelf, G_FILE_TEST_IS_DIR))
        return true;
    if (g_file_test(shelf, G_FILE_TEST_IS_SYMLINK) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return error_set(error, "the pin %s is reached through a link; remove the link", path);
    if (policy != PINS_RENEW)
        options->pinned = read_pin(options, path);
    if (options->pinned || policy == PINS_READ)
        return true;
    *is_new = true;
    options->pinned = compile_pin(options, error);
    return options->pinned != NULL;
}

void pin_save(const Options *options, const Program *program, GPtrArray *files) {
    g_autofree char *folder = source_folder(options);
    GString *text = g_string_new(PIN_HEADER);
    for (unsigned i = 0; i < program->dependencies->len; i++) {
        g_autofree char *name = path_from(folder, program->dependencies->pdata[i]);
        g_autofree char *line = source_line(folder, name);
        g_string_append_printf(text, "%s\n", line);
    }
    g_string_append_printf(text, "\n%s", options->pinned);
    g_autofree char *path = pin_path(options);
    output_files_add(files, path, g_string_free_to_bytes(text))->make_folder = true;
}
