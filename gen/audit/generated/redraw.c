/* Pages and regions that stackstep drew say how to run their example again. The run is trusted only
 * if it is the page's code: another compiler may build the same source differently. */
#include "audit/generated/redraw.h"

#include <string.h>

#include "audit/run/programs.h"
#include "base/text.h"
#include "options/table.h"
#include "pipeline/shown_run.h"
#include "pipeline/source_options.h"
#include "publish/region.h"
#include "render/render.h"

#define MOST_REGIONS 200
#define MOST_SLIPS 2 /* instructions that may differ from the run's, as mistakes of the page */

/* The second is the other build of a comparison, or NULL. */
typedef struct {
    ShownRun *runs[2];
} DrawnRuns;

static void drawn_runs_clear(DrawnRuns *drawn) {
    for (unsigned i = 0; i < G_N_ELEMENTS(drawn->runs); i++)
        g_clear_pointer(&drawn->runs[i], shown_run_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DrawnRuns, drawn_runs_clear)

/* `written` may be NULL, for any instruction. */
static bool is_in_runs(const DrawnRuns *drawn, uint64_t address, const char *written) {
    for (unsigned i = 0; i < G_N_ELEMENTS(drawn->runs) && drawn->runs[i]; i++) {
        const Image *image = drawn->runs[i]->run->image;
        const Instruction *instruction = image_instruction_at(image, address);
        if (!instruction)
            continue;
        g_autofree char *text =
            image_format_instruction(image, instruction, drawn->runs[i]->options->view.syntax);
        WrittenInstruction listed = spelling_of(written ? written : text, image->arch);
        WrittenInstruction actual = spelling_of(text, image->arch);
        if (spelling_matches(&listed, &actual))
            return true;
    }
    return false;
}

static bool covers(const Redrawing *redrawing, const PageLine *line) {
    return line->number >= redrawing->first_line && line->number <= redrawing->last_line;
}

/* By its listing or, where it has none, by its headings. */
static bool is_pages_code(const DrawnRuns *drawn, const Redrawing *redrawing,
                          const Claims *claims) {
    unsigned listed = 0, slips = 0;
    for (unsigned l = 0; l < claims->listings->len; l++) {
        const Listing *listing = claims->listings->pdata[l];
        for (unsigned i = 0;
             listing->has_addresses && i < listing->lines->len && slips <= MOST_SLIPS; i++) {
            const ListedLine *line = &g_array_index(listing->lines, ListedLine, i);
            listed += covers(redrawing, line->line);
            slips += covers(redrawing, line->line) && !is_in_runs(drawn, line->address, line->text);
        }
    }
    for (unsigned i = 0; !listed && i < claims->diagrams->len; i++) {
        const Caption *caption = &((const ClaimedDiagram *)claims->diagrams->pdata[i])->caption;
        slips += caption->address && covers(redrawing, caption->line) &&
                 !is_in_runs(drawn, caption->address, NULL);
    }
    return slips <= (listed ? MOST_SLIPS : 1);
}

static bool redraw(const DrawnRuns *drawn, Redrawing *redrawing, GError **error) {
    ShownRun *own = drawn->runs[0], *compared = drawn->runs[1];
    if (!shown_run_add_lesson(own, error) || (compared && !shown_run_add_lesson(compared, error)))
        return false;
    g_autoptr(GBytes) page = render_lesson(own->lesson, compared ? compared->lesson : NULL,
                                           &own->options->product, error);
    if (!page)
        return false;
    g_autofree char *text =
        g_utf8_make_valid(g_bytes_get_data(page, NULL), (gssize)g_bytes_get_size(page));
    redrawing->lines = page_lines(text);
    redrawing->arch = own->run->image->arch;
    return true;
}

static bool start_runs(DrawnRuns *drawn, const Options *given, GError **error) {
    g_autoptr(Options) options = options_copy(given);
    if (!source_options_apply(options, error) ||
        !(drawn->runs[0] = shown_run_new(options, NULL, error)))
        return false;
    g_autoptr(Options) compared =
        options->product.compare ? source_options_compared(options, error) : NULL;
    return !options->product.compare ||
           (compared && (drawn->runs[1] = shown_run_new(compared, NULL, error)));
}

static void redrawing_free(void *data) {
    g_clear_pointer(&((Redrawing *)data)->lines, g_array_unref);
    g_free(data);
}

typedef struct {
    GPtrArray *redrawings;
    const Claims *claims;
    bool is_html;
    unsigned first_line, last_line;
    GError *error; /* why the first attempt failed, if not for its code */
} Attempts;

/* A source or options that were only guessed must draw all but exactly this page. */
static bool attempt(Attempts *attempts, const Options *options, bool is_guess) {
    g_auto(DrawnRuns) drawn = {0};
    Redrawing *redrawing = g_new(Redrawing, 1);
    *redrawing = (Redrawing){.first_line = attempts->first_line, .last_line = attempts->last_line};
    GError **error = attempts->error ? NULL : &attempts->error;
    if (start_runs(&drawn, options, error) && is_pages_code(&drawn, redrawing, attempts->claims) &&
        redraw(&drawn, redrawing, error) &&
        (!is_guess || redrawing_count_differing(redrawing, attempts->claims) <= MOST_SLIPS)) {
        g_ptr_array_add(attempts->redrawings, redrawing);
        return true;
    }
    redrawing_free(redrawing);
    return false;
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

/* `stamp` is NULL where a site or an editor has dropped the comment. */
static bool attempt_shown_source(Attempts *attempts, const RegionMarker *stamp,
                                 const Options *base) {
    const char *named = stamp ? marker_value(stamp, "src") : NULL;
    g_autofree char *name = g_path_get_basename(named ? named : "page.c");
    g_autofree char *source = shown_source(attempts->claims);
    if (!*source || !source_is_text(name))
        return false;
    g_autoptr(Options) stamped = stamped_options(stamp, base);
    g_autoptr(Options) options = options_for_text(stamped, name, source);
    const Arch *named_arch = machine_named(&attempts->claims->votes, NULL);
    if (!options->build.arch && !options->product.compare && named_arch)
        options->build.arch = g_strdup(named_arch->name);
    options->product.format = attempts->is_html ? FORMAT_HTML : FORMAT_MD;
    return attempt(attempts, options, true);
}

static bool attempt_page(Attempts *attempts, Document *document, const Options *base) {
    const Region *page = document_whole_page(document);
    if (base->command.example) {
        g_autoptr(Options) options = stamped_options(page->marker, base);
        return options_set(options, "src", base->command.example, FROM_COMMAND_LINE, NULL) &&
               attempt(attempts, options, false);
    }
    return (regions_resolve(document, base, &attempts->error) &&
            attempt(attempts, page->job.options, false)) ||
           attempt_shown_source(attempts, page->marker, base);
}

/* A page with no listing can only be one whose steps are statements. */
static void attempt_unstamped(Attempts *attempts, const Options *given) {
    g_autoptr(Options) base = options_copy(given);
    if (!attempts->claims->listings->len &&
        !options_set(base, "level", "source", FROM_COMMAND_LINE, NULL))
        return;
    if (!base->command.example) {
        attempt_shown_source(attempts, NULL, base);
        return;
    }
    base->product.format = attempts->is_html ? FORMAT_HTML : FORMAT_MD;
    if (options_set(base, "src", base->command.example, FROM_COMMAND_LINE, NULL))
        attempt(attempts, base, true);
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
    Attempts attempts = {redrawings, claims, html_detect(text), 0, G_MAXUINT, NULL};
    const Region *page = document ? document_whole_page(document) : NULL;
    if (page && !attempt_page(&attempts, document, options) && !options->command.example)
        note_failure(&attempts, page->line, report);
    else if (!page && document && document->regions->len)
        attempt_regions(&attempts, document, options, report);
    else if (!page && (claims->listings->len ? claims->diagrams->len : claims->sources->len))
        attempt_unstamped(&attempts, options);
    g_clear_error(&attempts.error);
    return redrawings;
}
