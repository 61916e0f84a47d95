/* SVG: a card for each chosen step, alone or in rows on one sheet. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "layout/grid.h"
#include "layout/picture.h"
#include "layout/prose.h"
#include "lesson/compare.h"
#include "render/formats.h"
#include "render/markup.h"
#include "render/parts.h"

enum {
    MARGIN = 24,
    GAP = 20,
    PROSE_LINE = 20,
    TITLE_HEIGHT = 56,
    TITLE_COLUMN = 16,
    LONG_WORD = 14
};

#define CODE_SPAN                                                                                  \
    "tspan font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\" font-size=\"13\""

typedef struct {
    GString *shapes;
    Size size;
} Card;

static void card_clear(void *card) {
    g_string_free(((Card *)card)->shapes, TRUE);
}

/* Sets words in lines. No font can be measured here, so every column is taken to be as wide as
 * one of code, which ordinary text does not outgrow. */
typedef struct {
    Card *card;
    const char *attributes;
    unsigned room, column;
} Setter;

static void end_line(Setter *setter) {
    if (setter->column == 0)
        return;
    g_string_append(setter->card->shapes, "</text>\n");
    setter->card->size.height += PROSE_LINE;
    setter->column = 0;
}

/* Text that follows no space stays on its line: the margin has room for a comma or an "'s". */
static void set_piece(Setter *setter, const char *text, const char *tag, bool after_space) {
    GString *out = setter->card->shapes;
    unsigned width = text_width(text);
    unsigned needed = g_str_equal(text, "(") ? LONG_WORD : width; /* a code span follows it */
    if (setter->column + after_space + needed > setter->room + (after_space ? 0 : 2))
        end_line(setter);
    if (setter->column == 0)
        g_string_append_printf(out, "<text y=\"%d\" xml:space=\"preserve\" %s>",
                               setter->card->size.height + 14, setter->attributes);
    else if (after_space)
        g_string_append_c(out, ' ');
    setter->column += width + (setter->column && after_space);
    if (tag)
        markup_append_element(out, tag, text);
    else
        markup_append(out, text);
}

/* Gives whether the text ends in a space. */
static bool set_text(Setter *setter, const char *text, const char *tag, bool after_space) {
    for (unsigned width = 0; *text;) {
        size_t length = grid_fit(text, setter->room, &width);
        length = tag ? length : MIN(length, strcspn(text, " "));
        g_autofree char *piece = g_strndup(text, length);
        if (length)
            set_piece(setter, piece, tag, after_space);
        after_space = length == 0;
        text += MAX(length, 1);
    }
    return after_space;
}

static void add_paragraph(Card *card, const char *attributes, const char *prose, int width) {
    if (!prose)
        return;
    Setter setter = {card, attributes, width / PICTURE_COLUMN, 0};
    g_autoptr(cmark_node) root = prose_parse(prose);
    cmark_iter *iter = cmark_iter_new(root);
    for (bool after_space = false; cmark_iter_next(iter) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(iter);
        const char *literal = cmark_node_get_literal(node);
        g_autofree char *text = text_printable(literal ? literal : "");
        bool is_code = cmark_node_get_type(node) == CMARK_NODE_CODE;
        bool is_strong = cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_STRONG;
        const char *tag = is_code ? CODE_SPAN : is_strong ? "tspan font-weight=\"bold\"" : NULL;
        after_space = set_text(&setter, text, tag, after_space || !literal);
    }
    cmark_iter_free(iter);
    end_line(&setter);
    card->size.height += 4;
}

static void add_prose(Card *card, const Sheet *sheet, const Scene *scene, int width) {
    g_autoptr(GString) heading = g_string_new(NULL);
    parts_append_heading(heading, sheet->templates, scene);
    add_paragraph(card,
                  PICTURE_SANS " font-size=\"14\" font-style=\"italic\" fill=\"" PICTURE_SOFT "\"",
                  scene->folded, width);
    add_paragraph(card, PICTURE_SANS " font-size=\"15\" font-weight=\"bold\"", heading->str, width);
    g_autofree char *statement = parts_statement(sheet->lesson, scene, false);
    add_paragraph(card, PICTURE_SANS " font-size=\"14\" fill=\"" PICTURE_SOFT "\"", statement,
                  width);
    add_paragraph(card, PICTURE_SANS " font-size=\"15\"", scene->text, width);
    for (unsigned i = 0; i < scene->events->len; i++) {
        g_autofree char *event = parts_event(sheet->templates, scene->events->pdata[i]);
        add_paragraph(card, PICTURE_SANS " font-size=\"15\" fill=\"" PICTURE_ALARM "\"", event,
                      width);
    }
    card->size.height += 8;
}

static void add_card(GArray *cards, const Sheet *sheet, const Diagram *diagram, int tags,
                     const char *caption) {
    g_autoptr(GString) shapes = g_string_new(NULL);
    Size size = picture_append_diagram(shapes, sheet, diagram, tags);
    Card card = {g_string_new(NULL), {size.width, 0}};
    add_paragraph(&card,
                  PICTURE_SANS " font-size=\"15\" font-weight=\"bold\" fill=\"" PICTURE_ACCENT "\"",
                  caption, size.width);
    if (sheet->options->product.part != PART_DIAGRAM)
        add_prose(&card, sheet, diagram->scene, size.width);
    g_string_append_printf(card.shapes, "<g transform=\"translate(0 %d)\">\n%s</g>\n",
                           card.size.height, shapes->str);
    card.size.height += size.height;
    g_array_append_val(cards, card);
}

static bool add_cards(GArray *cards, const Lesson *const builds[2], unsigned which,
                      GError **error) {
    const Lesson *lesson = builds[which];
    const Options *options = builds[0]->analysis->options;
    if (lesson->scenes->len == 0)
        return error_set(error, "the run has no step to draw; write Markdown to see how it ended");
    if (!options->product.poster && options->plan.steps && lesson->scenes->len > 1 && !builds[1])
        return error_set(error,
                         "a picture shows one step, and --steps chose %u; choose one, or add "
                         "--poster",
                         lesson->scenes->len);
    if (options->product.poster && lesson->scenes->len > LIMIT_POSTER_STEPS)
        return error_set(error, "a poster holds up to %d steps, not %u; choose fewer with --steps",
                         LIMIT_POSTER_STEPS, lesson->scenes->len);
    g_autoptr(Sheet) sheet = sheet_new(lesson, DETAIL_OPEN);
    g_autofree char *caption = builds[1] ? compare_name(builds, which) : NULL;
    const Scene *deepest = deepest_scene(lesson);
    unsigned count = options->product.poster ? lesson->scenes->len : 1;
    const Scene *const *scenes =
        options->product.poster ? (const void *)lesson->scenes->pdata : &deepest;
    int tags = 0;
    for (unsigned i = 0; i < count; i++) {
        int needed = picture_tags_width(sheet_diagram(sheet, scenes[i]));
        tags = MAX(tags, needed);
    }
    for (unsigned i = 0; i < count; i++)
        add_card(cards, sheet, sheet_diagram(sheet, scenes[i]), tags, caption);
    return true;
}

/* In reading order, on a sheet that comes near the shape of a page. */
static Size append_cards(GString *out, const GArray *cards, int top) {
    int width = 0, heights = 0;
    for (unsigned i = 0; i < cards->len; i++) {
        width = MAX(width, g_array_index(cards, Card, i).size.width + 2 * MARGIN);
        heights += g_array_index(cards, Card, i).size.height + 2 * MARGIN;
    }
    unsigned across = MIN(cards->len, MAX(2, (unsigned)lround(sqrt((double)heights / width))));
    int gap = cards->len > 1 ? GAP : 0, y = top + gap;
    for (unsigned start = 0; start < cards->len; start += across) {
        unsigned count = MIN(across, cards->len - start);
        const Card *row = &g_array_index(cards, Card, start);
        int height = 0;
        for (unsigned i = 0; i < count; i++)
            height = MAX(height, row[i].size.height + 2 * MARGIN - 8);
        for (unsigned i = 0; i < count; i++)
            g_string_append_printf(out,
                                   "<g transform=\"translate(%d %d)\">\n<rect x=\"%d\" y=\"%d\" "
                                   "width=\"%d\" height=\"%d\" rx=\"%d\" fill=\"#fff\"/>\n%s</g>\n",
                                   gap + (int)i * (width + gap) + MARGIN, y + MARGIN, -MARGIN,
                                   -MARGIN, width, height, gap / 2, row[i].shapes->str);
        y += height + gap;
    }
    return (Size){gap + (int)across * (width + gap), y};
}

GString *svg_render(const Lesson *const builds[2], Size *size, GError **error) {
    const Options *options = builds[0]->analysis->options;
    if (options->product.part == PART_SOURCE || options->product.part == PART_LISTING) {
        error_set(error,
                  "a picture shows steps, not a source or a listing; use md or html for those");
        return NULL;
    }
    g_autoptr(GArray) cards = g_array_new(FALSE, FALSE, sizeof(Card));
    g_array_set_clear_func(cards, card_clear);
    for (unsigned which = 0; which < 2 && builds[which]; which++)
        if (!add_cards(cards, builds, which, error))
            return NULL;
    g_autoptr(GString) shapes = g_string_new(NULL);
    g_autoptr(GString) title = g_string_new(NULL);
    g_autofree char *plain = prose_plain(builds[0]->title);
    g_autofree char *printable = text_printable(plain);
    markup_append(title, printable);
    if (options->product.poster)
        picture_append_text(shapes, GAP + MARGIN, TITLE_HEIGHT - 6,
                            PICTURE_SANS " font-size=\"30\" font-weight=\"bold\"", printable);
    *size = append_cards(shapes, cards, options->product.poster ? TITLE_HEIGHT : 0);
    if (options->product.poster)
        size->width =
            MAX(size->width, (int)text_width(printable) * TITLE_COLUMN + 2 * (GAP + MARGIN));
    g_autofree char *width = g_strdup_printf("%d", size->width);
    g_autofree char *height = g_strdup_printf("%d", size->height);
    g_autofree char *svg =
        templates_fill(builds[0]->analysis->templates, "page/picture.svg", "width", width, "height",
                       height, "title", title->str, "shapes", shapes->str, NULL);
    GString *out = g_string_new(svg);
    g_string_replace(out, "{", "&#123;", 0); /* it may be pasted into a site's page */
    return out;
}
