/* The user's files: where they are, what they are, and what a page calls them. */
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "compile/build.h"

bool language_of_file(const char *name, Language *language) {
    static const char *const extensions[] = {
        [LANGUAGE_C] = "c", [LANGUAGE_ASSEMBLY] = "s asm nasm", [LANGUAGE_LISTING] = "lst"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        if (path_has_extension(name, extensions[i])) {
            *language = (Language)i;
            return true;
        }
    }
    return false;
}

char *source_debug_name(const char *path) {
    /* Not every assembler leaves out the folder that it ran in, or that its input was copied to. */
    const char *copied = strstr(path, "/" COPIES_FOLDER "/");
    if (copied)
        path = copied + strlen("/" COPIES_FOLDER) + strspn(copied + strlen("/" COPIES_FOLDER), "/");
    else if (g_str_has_prefix(path, TOOL_FOLDER "/"))
        path += strlen(TOOL_FOLDER "/");
    else if (g_str_has_prefix(path, NASM_FOLDER "/"))
        path += strlen(NASM_FOLDER) + strspn(path + strlen(NASM_FOLDER), "/");
    /* Deep enough that the `..` of a relative path do not reach the top and vanish. */
    return g_canonicalize_filename(path, "/1/2/3/4/5/6/7/8/9/10/11/12");
}

char *build_path(const Build *build, const char *name) {
    return options_resolve_path(build->local, name);
}

char *build_sysroot_headers(const Build *build) {
    if (!build->local->build.sysroot)
        return NULL;
    g_autofree char *given = build_path(build, build->local->build.sysroot);
    g_autofree char *sysroot = path_real(given);
    return g_build_filename(sysroot, "usr", "include", NULL);
}

/* Whoever read the options has checked that a page named nothing outside the root. */
static void find_readable(Build *build) {
    const Options *options = build->options;
    char *root = options->paths.root ? path_real(options->paths.root) : NULL;
    if (root)
        g_ptr_array_add(build->readable, root);
    g_autoptr(GPtrArray) paths = options_paths(options);
    /* Text that is not on disk has only a made-up name, and a link of that name may lead anywhere.
     */
    if (options->build.source_text && !root)
        g_ptr_array_add(build->readable, g_strdup(build->local->paths.directory));
    for (unsigned i = options->build.source_text ? 1 : 0; i < paths->len; i++) {
        g_autofree char *real = path_real(paths->pdata[i]);
        bool is_input = i < g_strv_length(options->build.inputs);
        if (!root || !path_holds(root, real))
            g_ptr_array_add(build->readable, is_input ? g_path_get_dirname(real) : g_strdup(real));
    }
}

void build_find_inputs(Build *build) {
    g_autofree char *first = options_resolve_path(build->options, build->options->build.inputs[0]);
    g_autofree char *folder = g_path_get_dirname(first);
    build->local = options_copy(build->options);
    g_autofree char *real = path_real(folder);
    options_rebase(build->local, real);
    for (char **flag = build->local->build.cflags; *flag; flag++)
        if (g_str_has_prefix(*flag, "-I") && ((*flag)[2] || flag[1]))
            g_ptr_array_add(build->include_folders, (*flag)[2] ? *flag + 2 : flag[1]);
    find_readable(build);
}

static Source *add_source(Build *build, const char *name, char *text) {
    Source *source = g_new(Source, 1);
    *source = (Source){.name = g_strdup(name), .text = text, .debug_name = source_debug_name(name)};
    source->is_header = !language_of_file(name, &source->language);
    for (const char *at = text; *at; at++)
        source->line_count += *at == '\n' || !at[1];
    g_ptr_array_add(build->program->sources, source);
    return source;
}

Source *build_add_source(Build *build, const char *path, const char *name, GError **error) {
    char *text = text_read_file(path, LIMIT_SOURCE_SIZE, error);
    if (!text)
        return NULL;
    g_ptr_array_add(build->program->dependencies, g_canonicalize_filename(path, NULL));
    return add_source(build, name, text);
}

void source_free(Source *source) {
    g_free(source->name);
    g_free(source->text);
    g_free(source->debug_name);
    g_free(source);
}

static bool read_source(Build *build, unsigned index, GError **error) {
    const Options *options = build->options;
    const char *input = options->build.inputs[index];
    Language language = LANGUAGE_C;
    if (!language_of_file(input, &language) ||
        (language == LANGUAGE_LISTING && options->build.inputs[1]))
        return error_set(error,
                         "%s cannot be built with other files; give only .c, .s, .S and .asm "
                         "files, and put a program's own arguments after --",
                         input);
    const char *name = build->local->build.inputs[index];
    name += g_str_has_prefix(name, "./") ? 2 : 0;
    if (!g_utf8_validate(name, -1, NULL) || strpbrk(name, "\n\r"))
        return error_set(error, "an input's name is not one line of UTF-8; rename the file");
    if (index == 0 && options->build.source_text)
        return add_source(build, name, g_utf8_make_valid(options->build.source_text, -1)) != NULL;
    g_autofree char *path = options_resolve_path(options, input);
    return build_add_source(build, path, name, error) != NULL;
}

bool build_read_sources(Build *build, GError **error) {
    for (unsigned i = 0; build->options->build.inputs[i]; i++)
        if (!read_source(build, i, error))
            return false;
    return true;
}
