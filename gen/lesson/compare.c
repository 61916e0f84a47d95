#include "lesson/compare.h"

#include "base/text.h"
#include "wording/phrases.h"

static const char *letter_name(const Lesson *const builds[2], unsigned which) {
    return templates_text(builds[0]->analysis->templates,
                          which ? "compare.second" : "compare.first");
}

static const char *compiler_of(const Image *image) {
    return image->program->compiler ? image->program->compiler : image->producer;
}

static GStrv flags_of(const Image *image) {
    return g_strsplit(image->program->flags ? image->program->flags : "", " ", -1);
}

/* Across architectures or compilers most flags differ for no reason that a reader cares about. */
static char *difference(const Image *own, const Image *other) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool same_tools = own->arch == other->arch && !g_strcmp0(compiler_of(own), compiler_of(other));
    if (own->arch != other->arch)
        g_strv_builder_add(words, own->arch->name);
    else if (!same_tools && compiler_of(own))
        g_strv_builder_add(words, compiler_of(own));
    g_auto(GStrv) flags = flags_of(own);
    g_auto(GStrv) other_flags = flags_of(other);
    for (char **flag = flags; *flag; flag++)
        if (!g_strv_contains((const char *const *)other_flags, *flag) &&
            (same_tools || g_str_has_prefix(*flag, "-O")))
            g_strv_builder_add(words, *flag);
    g_auto(GStrv) list = g_strv_builder_end(words);
    return g_strjoinv(" ", list);
}

char *compare_name(const Lesson *const builds[2], unsigned which) {
    g_autofree char *words =
        difference(builds[which]->analysis->image, builds[!which]->analysis->image);
    if (!*words)
        return g_strdup(letter_name(builds, which));
    g_autofree char *code = text_code(words);
    return phrase_fill(builds[0]->analysis->templates, PHRASE_COMPARE_NAMED, "build",
                       letter_name(builds, which), "difference", code, NULL);
}

char *compare_caption(const Lesson *const builds[2], unsigned which, const Scene *scene) {
    g_autofree char *name = compare_name(builds, which);
    g_autofree char *number = g_strdup_printf("%u", scene->number);
    return phrase_fill(builds[0]->analysis->templates, PHRASE_COMPARE_AT_STEP, "build", name,
                       "number", number, NULL);
}

const ListingFunction *compare_function_named(const Lesson *lesson, const char *name) {
    for (unsigned i = 0; i < lesson->listing->len; i++)
        if (g_str_equal(((ListingFunction *)lesson->listing->pdata[i])->name, name))
            return lesson->listing->pdata[i];
    return NULL;
}

GPtrArray *compare_functions(const Lesson *const builds[2]) {
    GPtrArray *names = g_ptr_array_new();
    for (unsigned which = 0; which < 2; which++) {
        for (unsigned i = 0; i < builds[which]->listing->len; i++) {
            const ListingFunction *function = builds[which]->listing->pdata[i];
            if (which == 0 || !compare_function_named(builds[0], function->name))
                g_ptr_array_add(names, function->name);
        }
    }
    return names;
}

typedef char *SideWidths(const Analysis *analysis, const char *function);

static char *bytes_text(const Analysis *analysis, uint64_t bytes) {
    g_autofree char *count = text_count(bytes);
    return phrase_fill(analysis->templates, PHRASE_COMPARE_BYTES, "count", count, NULL);
}

static char *arch_text(const Analysis *analysis, G_GNUC_UNUSED const char *function) {
    return g_strdup(analysis->image->arch->name);
}

static char *compiler_text(const Analysis *analysis, G_GNUC_UNUSED const char *function) {
    const char *compiler = compiler_of(analysis->image);
    return compiler ? text_code(compiler) : g_strdup("—");
}

static char *flags_text(const Analysis *analysis, G_GNUC_UNUSED const char *function) {
    const char *flags = analysis->image->program->flags;
    return flags ? text_code(flags) : g_strdup("—");
}

static char *steps_text(const Analysis *analysis, G_GNUC_UNUSED const char *function) {
    return text_count(analysis->trace->step_count);
}

static char *stack_text(const Analysis *analysis, G_GNUC_UNUSED const char *function) {
    return bytes_text(analysis, analysis->deepest_bytes);
}

static char *frame_text(const Analysis *analysis, const char *name) {
    const Function *function = image_function_named(analysis->image, name);
    for (unsigned i = 0; function && i < analysis->calls->len; i++)
        if (g_array_index(analysis->calls, Call, i).function == function)
            return bytes_text(analysis, analysis->frame_sizes[function->index]);
    const char *id = function ? "compare.never_called" : "compare.absent";
    return g_strdup(templates_text(analysis->templates, id));
}

static void append_cell(GString *out, const char *prose) {
    g_autoptr(GString) cell = g_string_new(prose);
    g_string_replace(cell, "|", "\\|", 0);
    g_string_append_printf(out, " %s |", cell->str);
}

static void append_row(GString *out, const Lesson *const builds[2], const char *id,
                       SideWidths *measure, const char *function) {
    g_autofree char *code = text_code(function);
    g_autofree char *title =
        templates_fill(builds[0]->analysis->templates, id, "function", code, NULL);
    g_string_append(out, "\n|");
    append_cell(out, title);
    for (unsigned which = 0; which < 2; which++) {
        g_autofree char *value = measure(builds[which]->analysis, function);
        append_cell(out, value);
    }
}

char *compare_table(const Lesson *const builds[2]) {
    GString *out = g_string_new("|");
    append_cell(out, phrase_text(builds[0]->analysis->templates, PHRASE_COMPARE_MEASURE));
    for (unsigned which = 0; which < 2; which++) {
        g_autofree char *name = compare_name(builds, which);
        append_cell(out, name);
    }
    g_string_append(out, "\n| --- | --- | --- |");
    append_row(out, builds, "compare.arch", arch_text, "");
    append_row(out, builds, "compare.compiler", compiler_text, "");
    append_row(out, builds, "compare.flags", flags_text, "");
    append_row(out, builds, "compare.steps", steps_text, "");
    append_row(out, builds, "compare.stack", stack_text, "");
    g_autoptr(GPtrArray) names = compare_functions(builds);
    for (unsigned i = 0; i < names->len; i++)
        append_row(out, builds, "compare.frame", frame_text, names->pdata[i]);
    return g_string_free(out, FALSE);
}
