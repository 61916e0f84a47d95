/* HTML: a whole page in one file, or a fragment for another site's page. */
#include "render/html.h"

#include <string.h>

#include "base/checksum.h"
#include "layout/prose.h"
#include "render/formats.h"
#include "render/markup.h"
#include "render/parts.h"
#include "wording/phrases.h"

enum { ID_DIGITS = 6 };

/* A page's sections are also listed in its contents. A fragment leaves headings to its host. */
static void append_section(GString *out, GString *contents, const ViewOptions *view,
                           const Block *block) {
    if (!contents) {
        markup_append_inline(out, view, "p class=\"ss-file\"", block->text);
        return;
    }
    g_autofree char *heading = g_strdup_printf("h2 id=\"%s\"", block->anchor);
    g_autofree char *link = g_strdup_printf("a href=\"#%s\"", block->anchor);
    markup_append_inline(out, view, heading, block->text);
    g_string_append_c(out, '\n');
    markup_append_inline(contents, view, link, block->text);
    g_string_append_c(contents, '\n');
}

/* Tells apart the steps of the lessons on one page. */
static char *id_prefix_of(const Outline *outline, unsigned build) {
    if (outline->product->part == PART_PAGE)
        return g_strdup(build ? "b-" : "");
    const char *identity = outline->builds[build]->identity;
    g_autofree char *sum = checksum_of(identity, strlen(identity), ID_DIGITS);
    return g_strdup_printf("s%s-", sum);
}

static void append_block(GString *out, GString *contents, const Outline *outline,
                         const Block *block) {
    const Lesson *lesson = outline->builds[block->build];
    g_autofree char *name = NULL;
    switch (block->kind) {
    case BLOCK_SECTION:
        append_section(out, contents, lesson->view, block);
        break;
    case BLOCK_SUBSECTION:
        markup_append_inline(out, lesson->view, "h3", block->text);
        break;
    case BLOCK_PROSE:
        markup_append_prose(out, lesson->view, block->text);
        break;
    case BLOCK_SOURCES:
        html_append_sources(out, lesson);
        break;
    case BLOCK_LISTING:
        html_append_listing(out, lesson, block->build);
        break;
    case BLOCK_STEPPER:
        name = prose_plain(block->text);
        html_append_stepper(out, lesson, block->build, name);
        break;
    case BLOCK_SCENES:
        name = id_prefix_of(outline, block->build);
        html_append_steps(out, lesson, block->build, name);
        break;
    case BLOCK_DIAGRAMS:
        html_append_diagrams(out, lesson);
        break;
    case BLOCK_BOTH_LISTINGS:
        html_append_both_listings(out, outline->builds);
        break;
    case BLOCK_BOTH_STACKS:
        html_append_both_stacks(out, outline->builds);
        break;
    }
}

/* `contents` is NULL for a fragment. */
static void append_blocks(GString *out, GString *contents, const Outline *outline) {
    for (unsigned i = 0; i < outline->blocks->len; i++)
        append_block(out, contents, outline, &g_array_index(outline->blocks, Block, i));
}

char *html_style(const Templates *templates, bool is_page, bool has_stepper) {
    return g_strconcat(templates_text(templates, "html/article.css"),
                       has_stepper ? templates_text(templates, "html/stepper.css") : "",
                       is_page ? templates_text(templates, "html/page.css") : "", NULL);
}

static void append_course_links(GString *out, const Outline *outline, PhraseId name) {
    const Lesson *lesson = outline->builds[0];
    g_autofree char *label = markup_escape(phrase_text(lesson->templates, name));
    g_autofree char *nav = g_strdup_printf("nav class=\"ss-course\" aria-label=\"%s\"", label);
    markup_append_inline(out, lesson->view, nav, outline->product->course_links);
}

static GString *print_page(const Outline *outline) {
    const Lesson *lesson = outline->builds[0];
    GString *body = g_string_new(NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    g_autoptr(GString) header = g_string_new(NULL);
    append_blocks(body, contents, outline);
    append_course_links(body, outline, PHRASE_COURSE_LINKS_AGAIN);
    append_course_links(header, outline, PHRASE_COURSE_LINKS);
    markup_append_inline(header, lesson->view, "h1", lesson->title);
    markup_append_prose(g_string_append_c(header, '\n'), lesson->view, lesson->introduction);
    g_autofree char *plain_title = prose_plain(lesson->title);
    g_autofree char *title = markup_escape(plain_title);
    g_autofree char *style = html_style(lesson->templates, true, true);
    g_autofree char *html =
        templates_fill(lesson->templates, "html/page.html", "title", title, "style", style,
                       "header", header->str, "contents", contents->str, "body", BODY_MARK,
                       "script", templates_text(lesson->templates, "html/stepper.js"), NULL);
    parts_wrap_body(body, html);
    return body;
}

/* A stepper copies the code that it shows from the page, so a fragment must bring it along. */
static void append_hidden_code(GString *out, const Lesson *const builds[2]) {
    g_string_append(out, "<div hidden>");
    html_append_sources(out, builds[0]);
    for (unsigned which = 0; which < 2 && builds[which]; which++)
        html_append_listing(out, builds[which], which);
    g_string_append(out, "</div>");
}

/* A style sheet or a script on one line. Both keep their comments on lines of their own. */
static void append_compact(GString *out, const char *tag, const char *code) {
    g_autoptr(GRegex) spare = g_regex_new("(?:^\\s*(?:/\\*.*?\\*/|//[^\\n]*)|\\n|^ +)+",
                                          G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *line = g_regex_replace_literal(spare, code, -1, 0, " ", 0, NULL);
    g_string_append_printf(out, "\n<%s>%s</%s>", tag, line, tag);
}

static GString *print_fragment(const Outline *outline) {
    const Templates *templates = outline->builds[0]->templates;
    bool has_stepper = outline->product->part == PART_STEPS;
    g_autoptr(GString) content = g_string_new(NULL);
    if (has_stepper)
        append_hidden_code(content, outline->builds);
    append_blocks(content, NULL, outline);
    markup_make_inert(content);
    GString *out = g_string_new("<div class=\"stackstep ss-embedded\">");
    g_autofree char *style = html_style(templates, false, has_stepper);
    append_compact(out, "style", style);
    g_string_append(g_string_append_c(out, '\n'), content->str);
    if (has_stepper)
        append_compact(out, "script", templates_text(templates, "html/stepper.js"));
    return g_string_append(out, "\n</div>\n");
}

GString *html_print(const Outline *outline) {
    return outline->product->part == PART_PAGE ? print_page(outline) : print_fragment(outline);
}
