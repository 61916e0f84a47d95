/* HTML: a whole page in one file, a fragment for another site's page, or a site's index. */
#include "render/html.h"

#include <string.h>

#include "base/checksum.h"
#include "base/text.h"
#include "layout/prose.h"
#include "lesson/compare.h"
#include "render/formats.h"
#include "render/markup.h"
#include "render/parts.h"
#include "render/render.h"
#include "wording/phrases.h"

enum { ID_DIGITS = 6 };

typedef struct {
    GString *body, *contents;
    const Lesson *const *builds;
    const Options *options;
    const Templates *templates;
} HtmlPage;

static char *escaped(const char *text) {
    GString *out = g_string_new(NULL);
    markup_append(out, text);
    return g_string_free(out, FALSE);
}

static void append_heading(HtmlPage *page, const char *id, const char *prose) {
    g_autofree char *heading = g_strdup_printf("h2 id=\"%s\"", id);
    g_autofree char *link = g_strdup_printf("a href=\"#%s\"", id);
    markup_append_inline(page->body, page->options, heading, prose);
    g_string_append_c(page->body, '\n');
    markup_append_inline(page->contents, page->options, link, prose);
    g_string_append_c(page->contents, '\n');
}

static void start_section(HtmlPage *page, const char *phrase) {
    append_heading(page, strchr(phrase, '.') + 1, templates_text(page->templates, phrase));
}

static void append_primer(HtmlPage *page) {
    g_autoptr(GPtrArray) sections = parts_primer(page->builds[0], page->builds[1]);
    if (sections->len)
        start_section(page, "heading.primer");
    for (unsigned i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        markup_append_inline(page->body, page->options, "h3", section->title);
        markup_append_prose(page->body, page->options, section->body);
    }
}

static void append_sources(HtmlPage *page) {
    if (page->builds[0]->sources->len)
        start_section(page, "heading.source");
    html_append_sources(page->body, page->builds[0]);
}

static void append_stepper(GString *out, const Lesson *const builds[2], unsigned which) {
    g_autofree char *prose = builds[1] ? compare_name(builds, which) : g_strdup(builds[0]->title);
    g_autofree char *name = prose_plain(prose);
    html_append_stepper(out, builds[which], which, name);
}

static void append_single(HtmlPage *page) {
    const Lesson *lesson = page->builds[0];
    append_stepper(page->body, page->builds, 0);
    append_primer(page);
    append_sources(page);
    start_section(page, "heading.listing");
    html_append_listing(page->body, lesson, 0);
    start_section(page, "heading.steps");
    markup_append_prose(page->body, page->options, lesson->legend);
    html_append_steps(page->body, lesson, 0, "");
    start_section(page, "heading.summary");
    markup_append_prose(page->body, page->options, lesson->summary);
}

static void append_comparison(HtmlPage *page) {
    g_autofree char *table = compare_table(page->builds);
    start_section(page, "compare.overview");
    markup_append_prose(page->body, page->options,
                        phrase_text(page->templates, PHRASE_COMPARE_INTRODUCTION));
    markup_append_prose(page->body, page->options, table);
    append_primer(page);
    append_sources(page);
    start_section(page, "heading.listing");
    html_append_both_listings(page->body, page->builds);
    start_section(page, "compare.deepest");
    html_append_both_stacks(page->body, page->builds);
    for (unsigned which = 0; which < 2; which++) {
        const Lesson *lesson = page->builds[which];
        g_autofree char *name = compare_name(page->builds, which);
        append_heading(page, which ? "build-b" : "build-a", name);
        append_stepper(page->body, page->builds, which);
        html_append_listing(page->body, lesson, which);
        markup_append_prose(page->body, page->options, lesson->legend);
        html_append_steps(page->body, lesson, which, which ? "b-" : "");
        markup_append_inline(page->body, page->options, "h3",
                             phrase_text(page->templates, PHRASE_HEADING_SUMMARY));
        markup_append_prose(page->body, page->options, lesson->summary);
    }
}

static char *style_of(const Templates *templates, bool is_page, bool has_stepper) {
    return g_strconcat(templates_text(templates, "html/article.css"),
                       has_stepper ? templates_text(templates, "html/stepper.css") : "",
                       is_page ? templates_text(templates, "html/page.css") : "", NULL);
}

static GString *render_page(const Lesson *const builds[2]) {
    const Analysis *analysis = builds[0]->analysis;
    GString *body = g_string_new(NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    g_autoptr(GString) header = g_string_new(NULL);
    HtmlPage page = {body, contents, builds, analysis->options, analysis->templates};
    (builds[1] ? append_comparison : append_single)(&page);
    markup_append_inline(header, page.options, "h1", builds[0]->title);
    markup_append_prose(g_string_append_c(header, '\n'), page.options, builds[0]->introduction);
    g_autofree char *plain_title = prose_plain(builds[0]->title);
    g_autofree char *title = escaped(plain_title);
    g_autofree char *style = style_of(page.templates, true, true);
    g_autofree char *html =
        templates_fill(page.templates, "html/page.html", "title", title, "style", style, "header",
                       header->str, "contents", contents->str, "body", BODY_MARK, "script",
                       templates_text(page.templates, "html/stepper.js"), NULL);
    parts_wrap_body(body, html);
    return body;
}

/* Tells apart the steppers on one page, and stays the same when only their content changes. */
static char *id_prefix_of(const Lesson *lesson) {
    const Options *options = lesson->analysis->options;
    const Program *program = lesson->analysis->image->program;
    g_autofree char *arguments = g_strjoinv(" ", options->run.arguments);
    g_autofree char *identity = g_strdup_printf(
        "%s %s %s %s %s %s %d %d %d %d", lesson->title, program->name, program->arch->name,
        program->flags ? program->flags : "", options->plan.steps ? options->plan.steps : "",
        arguments, options->plan.group, options->view.syntax, options->view.bytes,
        options->lesson.worksheet);
    g_autofree char *sum = checksum_of(identity, strlen(identity), ID_DIGITS);
    return g_strdup_printf("s%s-", sum);
}

static void append_embedded_steps(GString *out, const Lesson *const builds[2]) {
    g_string_append(out, "<div hidden>");
    html_append_sources(out, builds[0]);
    for (unsigned which = 0; which < 2 && builds[which]; which++)
        html_append_listing(out, builds[which], which);
    g_string_append(out, "</div>");
    for (unsigned which = 0; which < 2 && builds[which]; which++) {
        g_autofree char *name = builds[1] ? compare_name(builds, which) : NULL;
        g_autofree char *prefix = id_prefix_of(builds[which]);
        markup_append_inline(out, builds[0]->analysis->options, "p class=\"ss-file\"", name);
        append_stepper(out, builds, which);
        html_append_steps(out, builds[which], which, prefix);
    }
}

static void append_part(GString *out, const Lesson *const builds[2], Part part) {
    if (part == PART_STEPS)
        append_embedded_steps(out, builds);
    else if (part == PART_SOURCE)
        html_append_sources(out, builds[0]);
    else if (builds[1])
        (part == PART_LISTING ? html_append_both_listings : html_append_both_stacks)(out, builds);
    else if (part == PART_LISTING)
        html_append_listing(out, builds[0], 0);
    else
        html_append_diagrams(out, builds[0]);
}

/* A style sheet or a script on one line. Both keep their comments on lines of their own. */
static void append_compact(GString *out, const char *tag, const char *code) {
    g_autoptr(GRegex) spare = g_regex_new("(?:^\\s*(?:/\\*.*?\\*/|//[^\\n]*)|\\n|^ +)+",
                                          G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *line = g_regex_replace_literal(spare, code, -1, 0, " ", 0, NULL);
    g_string_append_printf(out, "\n<%s>%s</%s>", tag, line, tag);
}

static GString *render_fragment(const Lesson *const builds[2], Part part) {
    const Templates *templates = builds[0]->analysis->templates;
    g_autoptr(GString) content = g_string_new(NULL);
    append_part(content, builds, part);
    markup_make_inert(content);
    GString *out = g_string_new("<div class=\"stackstep ss-embedded\">");
    g_autofree char *style = style_of(templates, false, part == PART_STEPS);
    append_compact(out, "style", style);
    g_string_append(g_string_append_c(out, '\n'), content->str);
    if (part == PART_STEPS)
        append_compact(out, "script", templates_text(templates, "html/stepper.js"));
    return g_string_append(out, "\n</div>\n");
}

GString *html_render(const Lesson *const builds[2]) {
    Part part = builds[0]->analysis->options->product.part;
    return part == PART_PAGE ? render_page(builds) : render_fragment(builds, part);
}

static void append_entry(GString *out, const Templates *templates, const IndexEntry *entry) {
    g_autoptr(GString) title = g_string_new(NULL);
    g_autoptr(GString) summary = g_string_new(NULL);
    g_autofree char *link = g_uri_escape_string(entry->link, "/", FALSE);
    prose_append_inline_html(title, entry->title);
    prose_append_html(summary, entry->summary ? entry->summary : "");
    g_autofree char *html = templates_fill(templates, "html/index-entry.html", "link", link,
                                           "title", title->str, "summary", summary->str, NULL);
    g_string_append(out, html);
}

GBytes *render_index(const Templates *templates, const char *title, const IndexEntry *entries,
                     unsigned count) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++)
        append_entry(list, templates, &entries[i]);
    g_autofree char *printable =
        text_printable(title ? title : phrase_text(templates, PHRASE_HEADING_INDEX));
    g_autofree char *heading = escaped(printable);
    g_autofree char *style = style_of(templates, true, false);
    char *html = templates_fill(templates, "html/index.html", "title", heading, "style", style,
                                "entries", list->str, NULL);
    return g_bytes_new_take(html, strlen(html));
}
