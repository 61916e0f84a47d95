#include "publish/region.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "base/project.h"
#include "options/table.h"

#define FENCE_NAME "example.c"

/* A link to a page is followed, so that the page means the same under both of its names. */
static char *page_folder(const Document *document) {
    g_autofree char *real = path_real(document->path);
    return g_path_get_dirname(real);
}

/* A page that was redirected to a file knows only its example's name. */
static char *find_example_folder(const Document *document, const char *name, const char *root) {
    char *folder = page_folder(document);
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    if (!root || strchr(name, '/') || g_file_test(beside, G_FILE_TEST_EXISTS))
        return folder;
    g_autoptr(GPtrArray) files = project_files(root);
    const char *found = NULL;
    for (unsigned i = 0; i < files->len; i++) {
        g_autofree char *candidate = g_path_get_basename(files->pdata[i]);
        if (g_str_equal(candidate, name) && found)
            return folder;
        if (g_str_equal(candidate, name))
            found = files->pdata[i];
    }
    if (!found)
        return folder;
    g_free(folder);
    return g_path_get_dirname(found);
}

/* What the command line gives too needs no second opinion from the allow-list. */
static bool repeats_command_line(const Attribute *attribute, const Options *base) {
    const OptionSpec *spec = option_find(attribute->name);
    if (!spec || !attribute->value || !option_is_given(base, spec))
        return false;
    if (g_str_equal(spec->name, "sysroot"))
        return true;
    g_autoptr(GPtrArray) values = option_values(base, spec);
    return spec->section == SECTION_BUILD && values->len == 1 &&
           g_str_equal(values->pdata[0], attribute->value);
}

/* `src` may name several files, unless the whole of it is the name of one. */
static bool set_sources(Options *layer, const char *value, GError **error) {
    g_autofree char *whole = paths_resolve(&layer->paths, value);
    g_auto(GStrv) names = g_strsplit(value, " ", g_file_test(whole, G_FILE_TEST_EXISTS) ? 1 : -1);
    for (char **name = names; *name; name++) {
        if (!options_set(layer, "src", *name, FROM_DOCUMENT, error))
            return false;
        g_autofree char *path = paths_resolve(&layer->paths, *name);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return error_set(error, "there is no example %s; give its path from the page's folder",
                             value);
    }
    return true;
}

static bool set_attributes(Options *layer, const Region *region, const Options *base,
                           GError **error) {
    static const char *const page_records[] = {"own", "from", "sum", NULL};
    const GArray *attributes = region->marker->attributes;
    for (unsigned i = 0; i < attributes->len; i++) {
        const Attribute *attribute = &g_array_index(attributes, Attribute, i);
        const char *name = attribute->name, *value = attribute->value;
        if (region->kind == REGION_PAGE && g_strv_contains(page_records, name))
            continue;
        if (g_ascii_strcasecmp(name, "src") == 0 && value && *value) {
            if (!set_sources(layer, value, error))
                return false;
        } else if (!repeats_command_line(attribute, base) &&
                   !options_set(layer, name, value, FROM_DOCUMENT, error)) {
            return false;
        }
    }
    return true;
}

/* A region that names no example goes on with that of the block above, built and run the same way.
 * A value is taken at that block's step too. */
static void inherit(Options *layer, const Options *above, RegionKind kind) {
    g_autoptr(Options) example = options_copy(above);
    for (const OptionSpec *spec = option_table; spec->name; spec++)
        if (spec->section > SECTION_RUN && option_is_given(above, spec) &&
            !(kind == REGION_VALUE && spec == option_find("steps")))
            options_unset(example, spec->name);
    options_merge(layer, example, LAYER_UNDER);
    layer->build.source_text = g_strdup(above->build.source_text);
}

static bool choose_example(Options *layer, const Region *region, const Options *above,
                           GError **error) {
    if (layer->build.inputs[0])
        return true;
    if (region->fence) {
        layer->build.source_text = g_strdup(region->fence);
        return options_set(layer, "src", FENCE_NAME, FROM_DOCUMENT, error);
    }
    if (!above)
        return error_set(error, "this region has no example; give it src=\"FILE\", or put a "
                                "c fence just above it");
    inherit(layer, above, region->kind);
    return true;
}

static bool check_form(const Options *options, const Region *region, GError **error) {
    if (options->product.format == FORMAT_PNG)
        return error_set(error, "a page cannot hold a PNG; use format=\"svg\"");
    if (region->kind != REGION_BLOCK ||
        (options->product.format != FORMAT_HTML && options->product.format != FORMAT_SVG))
        return true;
    if (region->marker->style == STYLE_MDX)
        return error_set(error, "MDX cannot hold raw HTML; leave out the format");
    if (options->product.part == PART_PAGE)
        return error_set(error, "a whole HTML page cannot stand in another; use part=\"steps\"");
    return true;
}

static Options *job_options(const Options *layer, const Region *region, const Options *base) {
    Options *options = options_copy(base);
    g_autoptr(Options) moved = options_copy(layer);
    options_rebase(moved, NULL);
    options_merge(options, moved, LAYER_OVER);
    options->build.source_text = g_strdup(layer->build.source_text);
    options->paths.untrusted = true;
    if (!options_given(options, "format"))
        options_set(options, "format", "md", FROM_DOCUMENT, NULL);
    if (region->kind != REGION_PAGE && !options_given(options, "part"))
        options_set(options, "part", "steps", FROM_DOCUMENT, NULL);
    return options;
}

/* Returns the region's own options, without the command line's. */
static Options *resolve(const Document *document, Region *region, const Options *base,
                        const Options *above, GError **error) {
    const char *source = marker_value(region->marker, "src");
    g_autofree char *folder = region->kind == REGION_PAGE && source
                                  ? find_example_folder(document, source, base->paths.root)
                                  : page_folder(document);
    g_autoptr(Options) layer = options_new_layer(base, folder);
    if (!set_attributes(layer, region, base, error) || !choose_example(layer, region, above, error))
        return NULL;
    region->job.options = job_options(layer, region, base);
    return check_form(region->job.options, region, error) ? g_steal_pointer(&layer) : NULL;
}

bool regions_resolve(Document *document, const Options *base, GError **error) {
    g_autoptr(Options) above = NULL;
    unsigned fence_line = 0;
    for (unsigned i = 0; i < document->regions->len; i++) {
        Region *region = document->regions->pdata[i];
        g_autoptr(Options) layer = resolve(document, region, base, above, error);
        if (!layer) {
            g_prefix_error(error, "%s:%u: ", document->path, region->line);
            return false;
        }
        region->fence_line = region->fence ? region->fence_line : fence_line;
        if (region->kind == REGION_BLOCK) {
            g_clear_pointer(&above, options_free);
            above = g_steal_pointer(&layer);
            fence_line = region->fence_line;
        }
    }
    return true;
}

typedef struct {
    const char *path;
    unsigned fence_line;
} FencePlace;

static gboolean append_place(const GMatchInfo *match, GString *out, void *data) {
    const FencePlace *place = data;
    g_autofree char *line = g_match_info_fetch(match, 1);
    g_string_append_printf(out, "%s:%lu", place->path, place->fence_line + strtoul(line, NULL, 10));
    return FALSE;
}

char *region_place_message(const Document *document, const Region *region, const char *message) {
    if (!region->job.options->build.source_text)
        return g_strdup(message);
    g_autoptr(GRegex) location = g_regex_new("^(?:[^:\n]*/)?" FENCE_NAME ":([0-9]+)",
                                             G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    FencePlace place = {document->path, region->fence_line};
    return g_regex_replace_eval(location, message, -1, 0, 0, append_place, &place, NULL);
}

bool regions_built(const Document *document, GError **error) {
    for (unsigned i = 0; i < document->regions->len; i++) {
        const Region *region = document->regions->pdata[i];
        if (region->job.error) {
            g_autofree char *message =
                region_place_message(document, region, region->job.error->message);
            return error_set(error, "%s:%u: %s", document->path, region->line, message);
        }
    }
    return true;
}
