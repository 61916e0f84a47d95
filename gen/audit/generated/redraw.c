/* Pages and regions that stackstep drew say how to run their example again. The run is trusted only
 * if it is the page's code: another compiler may build the same source differently. */
#include "audit/generated/redraw.h"

#include <string.h>

#include "audit/run/programs.h"
#include "base/text.h"
#include "options/table.h"
#include "pipeline/pipeline.h"
#include "pipeline/source_options.h"
#include "publish/region.h"

#define MOST_REGIONS 200
#define MOST_SLIPS 2 /* lines that may differ from the run's code, as mistakes of the page */

static void redrawing_free(void *data) {
    g_clear_pointer(&((Redrawing *)data)->lines, g_array_unref);
    g_free(data);
}

typedef struct {
    GPtrArray *redrawings;
    const Claims *claims;
    Pipeline *pipeline;
    bool is_html;
    unsigned first_line, last_line;
    GError *error; /* why the first attempt failed, if not for its code */
} Attempts;

/* A source or options that were only guessed must draw all but exactly this page. */
static bool attempt(Attempts *attempts, const Options *given, bool is_guess) {
    g_autoptr(Options) options = options_copy(given);
    options->command.no_cache = true;
    g_autoptr(GError) error = NULL;
    g_autoptr(Product) product = pipeline_make(attempts->pipeline, options, &error);
    attempts->error = attempts->error ? attempts->error : g_steal_pointer(&error);
    if (!product)
        return false;
    g_autofree char *text = g_utf8_make_valid(g_bytes_get_data(product->page, NULL),
                                              (gssize)g_bytes_get_size(product->page));
    Redrawing redrawing = {page_lines(text), attempts->first_line, attempts->last_line};
    g_autoptr(GHashTable) compared = g_hash_table_new(NULL, NULL);
    g_autoptr(Report) report = report_new();
    RedrawSlips slips = redrawing_compare(&redrawing, attempts->claims, compared, report);
    bool fits = slips.in_code <= MOST_SLIPS &&
                (!is_guess || (slips.in_steps <= MOST_SLIPS && slips.same_blocks > slips.in_steps));
    if (fits)
        g_ptr_array_add(attempts->redrawings, g_memdup2(&redrawing, sizeof redrawing));
    else
        g_array_unref(redrawing.lines);
    return fits;
}

/* What the page's comment asks for, but for its source and whatever else cannot be had here. */
static Options *stamped_options(const RegionMarker *stamp, const Options *base) {
    Options *options = options_copy(base);
    g_autoptr(Options) own = options_new_layer(base, base->paths.directory);
    for (unsigned i = 0; stamp && i < stamp->attributes->len; i++) {
        const Attribute *attribute = &g_array_index(stamp->attributes, Attribute, i);
        if (g_str_equal(attribute->name, "own") && attribute->value)
            options_parse_text(own, attribute->value, FROM_DOCUMENT, NULL);
        else if (!word_is_any(attribute->name, "src sum from") && option_find(attribute->name) &&
                 !options_given(base, attribute->name))
            options_set(options, attribute->name, attribute->value, FROM_DOCUMENT, NULL);
    }
    if (!base->command.example)
        options_merge(options, own, LAYER_UNDER);
    return options;
}

/* The first fence under the heading of the source. */
static char *shown_source(const Claims *claims) {
    const PageLine *line = (const PageLine *)claims->lines->data, *end = line + claims->lines->len;
    while (line < end && !(line->is_heading && g_str_has_suffix(line->text, " source")))
        line++;
    while (line < end && !line->fence)
        line++;
    GString *text = g_string_new(NULL);
    for (const PageLine *first = line; line < end && line->fence == first->fence; line++)
        g_string_append_printf(text, "%s\n", line->text);
    return g_string_free(text, FALSE);
}

/* `page` is NULL where a site or an editor has dropped the comment. */
static bool attempt_page(Attempts *attempts, Document *document, const Region *page,
                         const Options *base) {
    const char *example = base->command.example;
    if (page && !example && regions_resolve(document, base, &attempts->error) &&
        attempt(attempts, page->job.options, false))
        return true;
    g_autoptr(Options) options = stamped_options(page ? page->marker : NULL, base);
    options->product.format = attempts->is_html ? FORMAT_HTML : FORMAT_MD;
    /* A page with no listing can only be one whose steps are statements. */
    if (!page && !attempts->claims->listings->len)
        options_set(options, "level", "source", FROM_COMMAND_LINE, NULL);
    if (example)
        return options_set(options, "src", example, FROM_COMMAND_LINE, NULL) &&
               attempt(attempts, options, !page);
    const char *named = page ? marker_value(page->marker, "src") : NULL;
    g_autofree char *name = g_path_get_basename(named ? named : "page.c");
    g_autofree char *source = shown_source(attempts->claims);
    const Arch *arch = machine_named(&attempts->claims->votes, NULL);
    if (!options->build.arch && !options->product.compare && arch)
        options->build.arch = g_strdup(arch->name);
    g_autoptr(Options) shown = options_for_text(options, name, source);
    return *source && source_is_text(name) && attempt(attempts, shown, true);
}

static void note_failure(Attempts *attempts, unsigned line, Report *report) {
    const char *why = attempts->error ? attempts->error->message : "it is not the code on the page";
    report_omit(report->notes, line, "the example named here was not used: %.*s",
                (int)strcspn(why, "\n"), why);
    g_clear_error(&attempts->error);
}

static void attempt_regions(Attempts *attempts, Document *document, const Options *base,
                            Report *report) {
    if (!regions_resolve(document, base, &attempts->error)) {
        note_failure(attempts, ((const Region *)document->regions->pdata[0])->line, report);
        return;
    }
    for (unsigned i = 0; i < MIN(document->regions->len, MOST_REGIONS); i++) {
        const Region *region = document->regions->pdata[i];
        if (region->kind != REGION_BLOCK || !region->body ||
            region->job.options->product.format == FORMAT_SVG)
            continue;
        attempts->first_line = region->line;
        attempts->last_line = region->line + text_count_lines(document->text + region->start,
                                                              region->end - region->start);
        if (!attempt(attempts, region->job.options, false))
            note_failure(attempts, region->line, report);
    }
}

GPtrArray *redrawings_find(const Claims *claims, const char *path, const char *text,
                           const Options *options, Report *report) {
    GPtrArray *redrawings = g_ptr_array_new_with_free_func(redrawing_free);
    g_autoptr(Document) document = document_parse(path, text, NULL);
    g_autoptr(Pipeline) pipeline = pipeline_new(PINS_READ);
    Attempts attempts = {redrawings, claims, pipeline, html_detect(text), .last_line = G_MAXUINT};
    const Region *page = document ? document_whole_page(document) : NULL;
    bool may_be_ours =
        page || (claims->listings->len ? claims->diagrams->len : claims->sources->len);
    if (!page && document && document->regions->len)
        attempt_regions(&attempts, document, options, report);
    else if (may_be_ours && !attempt_page(&attempts, document, page, options) && page &&
             !options->command.example)
        note_failure(&attempts, page->line, report);
    g_clear_error(&attempts.error);
    return redrawings;
}
