/* A Markdown page, around its steps. */
#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "layout/grid.h"
#include "layout/prose.h"
#include "lesson/compare.h"
#include "render/formats.h"
#include "render/markdown_steps.h"
#include "render/parts.h"
#include "wording/phrases.h"

enum { COLUMN_GAP = 3 };

static void append_heading(GString *out, unsigned level, const char *prose) {
    g_string_append_printf(out, "%.*s %s\n\n", level, "######", prose);
}

static void append_sources(GString *out, const Lesson *lesson) {
    for (unsigned i = 0; i < lesson->sources->len; i++) {
        const Source *source = lesson->sources->pdata[i];
        g_autofree char *name = lesson->sources->len > 1 ? text_code(source->name) : NULL;
        g_autofree char *text = parts_source(lesson, source, NULL);
        markdown_append_block(out, name);
        markdown_append_fence(out, source->language == LANGUAGE_C ? "c" : "text", text);
    }
}

static void append_function(GString *out, const ListingFunction *function, bool in_full) {
    unsigned width = parts_listing_width(function);
    g_string_append_printf(out, "%s:\n", function->name);
    for (unsigned i = 0; i < function->lines->len; i++) {
        const ListingLine *line = &g_array_index(function->lines, ListingLine, i);
        if (line->label && !g_str_equal(line->label, function->name))
            g_string_append_printf(out, "%s:\n", line->label);
        if (in_full)
            g_string_append_printf(out, "0x%" PRIx64, line->address);
        g_string_append_printf(out, "  %s", line->text);
        if (in_full && line->comment) {
            buffer_pad(out, width - MIN(text_width(line->text), width));
            g_string_append_printf(out, "  ; %s", line->comment);
        }
        g_string_append_c(out, '\n');
    }
}

static void append_listing(GString *out, const Lesson *lesson) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < lesson->listing->len; i++)
        append_function(g_string_append(text, i ? "\n" : ""), lesson->listing->pdata[i], true);
    g_autofree char *shown = parts_listing_text(lesson->analysis->options, text->str);
    markdown_append_fence(out, "text", shown);
}

static unsigned widest_line(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    unsigned widest = 0;
    for (char **line = lines; *line; line++)
        widest = MAX(widest, text_width(*line));
    return widest;
}

static void append_side_by_side(GString *out, const char *left, const char *right) {
    unsigned right_at = widest_line(left) + COLUMN_GAP;
    while (*left || *right) {
        g_autofree char *start = g_strndup(left, strcspn(left, "\n"));
        size_t length = strcspn(right, "\n");
        g_string_append(out, start);
        if (length)
            buffer_pad(out, right_at - text_width(start));
        g_string_append_c(g_string_append_len(out, right, (gssize)length), '\n');
        left += strlen(start) + (*left != '\0');
        right += length + (*right != '\0');
    }
}

static void append_columns(GString *out, const Options *options, GString *const columns[2]) {
    g_autofree char *left = parts_listing_text(options, columns[0]->str);
    g_autofree char *right = parts_listing_text(options, columns[1]->str);
    g_autoptr(GString) text = g_string_new(NULL);
    append_side_by_side(text, left, right);
    markdown_append_fence(out, "text", text->str);
}

static void start_column(GString *column, const char *caption) {
    g_autofree char *plain = prose_plain(caption);
    g_string_printf(column, "%s\n\n", plain);
}

/* Without addresses and comments, for room: each build's own listing has them. */
static void append_both_listings(GString *out, const Lesson *const builds[2]) {
    g_autoptr(GString) left = g_string_new(NULL);
    g_autoptr(GString) right = g_string_new(NULL);
    GString *const columns[2] = {left, right};
    for (unsigned which = 0; which < 2; which++) {
        g_autofree char *name = compare_name(builds, which);
        start_column(columns[which], name);
    }
    g_autoptr(GPtrArray) names = compare_functions(builds);
    for (unsigned i = 0; i < names->len; i++) {
        unsigned heights[2] = {0};
        for (unsigned which = 0; which < 2; which++) {
            const ListingFunction *function =
                compare_function_named(builds[which], names->pdata[i]);
            if (function)
                append_function(columns[which], function, false);
            heights[which] = text_count_lines(columns[which]->str, columns[which]->len);
        }
        for (unsigned which = 0; which < 2 && i + 1 < names->len; which++)
            for (unsigned line = heights[which]; line <= MAX(heights[0], heights[1]); line++)
                g_string_append_c(columns[which], '\n');
    }
    append_columns(out, builds[0]->analysis->options, columns);
}

/* The addresses give way if that is what it takes to fit the page. */
static void append_both_stacks(GString *out, const Lesson *const builds[2]) {
    g_autoptr(GString) left = g_string_new(NULL);
    g_autoptr(GString) right = g_string_new(NULL);
    g_autoptr(Sheet) first = sheet_new(builds[0], DETAIL_TITLED);
    g_autoptr(Sheet) second = sheet_new(builds[1], DETAIL_TITLED);
    GString *const columns[2] = {left, right};
    Sheet *const sheets[2] = {first, second};
    for (int with_addresses = 1; with_addresses >= 0; with_addresses--) {
        for (unsigned which = 0; which < 2; which++) {
            const Scene *scene = deepest_scene(builds[which]);
            if (!scene)
                continue;
            g_autofree char *caption = compare_caption(builds, which, scene);
            start_column(columns[which], caption);
            grid_append_stack(columns[which], sheets[which], sheet_diagram(sheets[which], scene),
                              with_addresses);
        }
        if (widest_line(left->str) + COLUMN_GAP + widest_line(right->str) <=
            first->options->view.width)
            break;
    }
    append_columns(out, first->options, columns);
}

static void append_section_heading(GString *out, const Lesson *lesson, const char *id) {
    append_heading(out, 2, templates_text(lesson->analysis->templates, id));
}

static void append_primer(GString *out, const Lesson *lesson, const Lesson *other) {
    g_autoptr(GPtrArray) sections = parts_primer(lesson, other);
    if (sections->len)
        append_section_heading(out, lesson, "heading.primer");
    for (unsigned i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        append_heading(out, 3, section->title);
        markdown_append_block(out, section->body);
    }
}

static void append_code(GString *out, const Lesson *const builds[2]) {
    const Lesson *lesson = builds[0];
    if (lesson->sources->len)
        append_section_heading(out, lesson, "heading.source");
    append_sources(out, lesson);
    append_section_heading(out, lesson, "heading.listing");
    if (!builds[1]) {
        append_listing(out, lesson);
        return;
    }
    append_both_listings(out, builds);
    append_section_heading(out, lesson, "compare.deepest");
    append_both_stacks(out, builds);
}

static void append_build(GString *out, const Lesson *const builds[2], unsigned which,
                         bool in_full) {
    const Lesson *lesson = builds[which];
    g_autofree char *name = compare_name(builds, which);
    append_heading(out, 2, name);
    if (in_full) {
        append_listing(out, lesson);
        markdown_append_block(out, lesson->legend);
    }
    markdown_append_steps(out, lesson, false);
    if (in_full) {
        append_heading(out, 3, phrase_text(lesson->analysis->templates, PHRASE_HEADING_SUMMARY));
        markdown_append_block(out, lesson->summary);
    }
}

static void append_body(GString *out, const Lesson *const builds[2]) {
    const Lesson *lesson = builds[0];
    if (builds[1]) {
        g_autofree char *table = compare_table(builds);
        append_section_heading(out, lesson, "compare.overview");
        markdown_append_block(
            out, phrase_text(lesson->analysis->templates, PHRASE_COMPARE_INTRODUCTION));
        markdown_append_block(out, table);
    }
    append_primer(out, lesson, builds[1]);
    append_code(out, builds);
    if (builds[1]) {
        append_build(out, builds, 0, true);
        append_build(out, builds, 1, true);
        return;
    }
    append_section_heading(out, lesson, "heading.steps");
    markdown_append_block(out, lesson->legend);
    markdown_append_steps(out, lesson, false);
    append_section_heading(out, lesson, "heading.summary");
    markdown_append_block(out, lesson->summary);
}

static void trim_end(GString *text) {
    while (text->len && text->str[text->len - 1] == '\n')
        g_string_truncate(text, text->len - 1);
}

static void append_page(GString *out, const Lesson *const builds[2]) {
    const Lesson *lesson = builds[0];
    const Options *options = lesson->analysis->options;
    append_body(out, builds);
    trim_end(out);
    g_autofree char *introduction = g_strchomp(prose_confine(lesson->introduction));
    g_autofree char *title = prose_confine(lesson->title);
    g_autofree char *plain = prose_plain(lesson->title);
    g_autofree char *literal = text_quote(plain, strlen(plain), SIZE_MAX); /* YAML reads C's */
    g_autofree char *quoted = parts_verbatim(options, literal);
    bool has_front_matter = options->product.front_matter && options->product.format == FORMAT_MD;
    g_autofree char *page = templates_fill(
        lesson->analysis->templates, has_front_matter ? "page/front-matter.md" : "page/page.md",
        "title", g_strchomp(title), "quoted_title", quoted, "introduction", introduction, "body",
        BODY_MARK, NULL);
    parts_wrap_body(out, page);
}

GString *markdown_render(const Lesson *const builds[2]) {
    GString *out = g_string_new(NULL);
    Part part = builds[0]->analysis->options->product.part;
    if (part == PART_PAGE) {
        append_page(out, builds);
    } else if (part == PART_SOURCE) {
        append_sources(out, builds[0]);
    } else if (part == PART_LISTING && !builds[1]) {
        append_listing(out, builds[0]);
    } else if (!builds[1]) {
        markdown_append_steps(out, builds[0], part == PART_DIAGRAM);
    } else if (part == PART_STEPS) {
        append_build(out, builds, 0, false);
        append_build(out, builds, 1, false);
    } else {
        (part == PART_LISTING ? append_both_listings : append_both_stacks)(out, builds);
    }
    trim_end(out);
    return g_string_append_c(out, '\n');
}
