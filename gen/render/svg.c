/* SVG: a card for each chosen step, alone or in rows on one sheet. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "render/compare.h"
#include "render/formats.h"
#include "render/markup.h"
#include "render/parts.h"
#include "render/picture.h"
#include "render/prose.h"

enum { MARGIN = 24, GAP = 20, PROSE_LINE = 20, TITLE_HEIGHT = 56, TITLE_COLUMN = 16 };

typedef struct {
    GString *shapes;
    Size size;
} Card;

static void card_clear(void *card) {
    g_string_free(((Card *)card)->shapes, TRUE);
}

static void add_paragraph(Card *card, const char *attributes, const char *prose, int width) {
    if (!prose)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    prose_append_text(text, prose, width / PICTURE_COLUMN);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text->str), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        picture_append_text(card->shapes, 0, card->size.height + 14, attributes, printable);
        card->size.height += PROSE_LINE;
    }
    card->size.height += 4;
}

static void add_prose(Card *card, const Sheet *sheet, const Scene *scene, int width) {
    g_autoptr(GString) heading = g_string_new(NULL);
    parts_append_heading(heading, sheet->templates, scene);
    add_paragraph(card,
                  PICTURE_SANS " font-size=\"14\" font-style=\"italic\" fill=\"" PICTURE_SOFT "\"",
                  scene->folded, width);
    add_paragraph(card, "font-size=\"14\" font-weight=\"bold\"", heading->str, width * 13 / 14);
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
    if (sheet->options->part != PART_DIAGRAM)
        add_prose(&card, sheet, diagram->scene, size.width);
    g_string_append_printf(card.shapes, "<g transform=\"translate(0 %d)\">\n%s</g>\n",
                           card.size.height, shapes->str);
    card.size.height += size.height;
    g_array_append_val(cards, card);
}

static bool add_cards(GArray *cards, const Story *const builds[2], unsigned which, GError **error) {
    const Story *story = builds[which];
    const Options *options = builds[0]->analysis->options;
    if (story->scenes->len == 0)
        return error_set(error, "the run has no step to draw; write Markdown to see how it ended");
    if (!options->poster && options->steps && story->scenes->len > 1 && !builds[1])
        return error_set(error,
                         "a picture shows one step, and --steps chose %u; choose one, or add "
                         "--poster",
                         story->scenes->len);
    if (options->poster && story->scenes->len > LIMIT_POSTER_STEPS)
        return error_set(error, "a poster holds up to %d steps, not %u; choose fewer with --steps",
                         LIMIT_POSTER_STEPS, story->scenes->len);
    g_autoptr(Sheet) sheet = sheet_new(story, DETAIL_OPEN);
    g_autofree char *caption = builds[1] ? compare_name(builds, which) : NULL;
    const Diagram *first = options->poster ? sheet_diagram(sheet, 0) : sheet_deepest(sheet);
    const Diagram *end = first + (options->poster ? sheet->diagrams->len : 1);
    int tags = 0;
    for (const Diagram *diagram = first; diagram < end; diagram++)
        tags = MAX(tags, picture_tags_width(diagram));
    for (const Diagram *diagram = first; diagram < end; diagram++)
        add_card(cards, sheet, diagram, tags, caption);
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

GString *svg_render(const Story *const builds[2], Size *size, GError **error) {
    const Options *options = builds[0]->analysis->options;
    if (options->part == PART_SOURCE || options->part == PART_LISTING) {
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
    if (options->poster)
        picture_append_text(shapes, GAP + MARGIN, TITLE_HEIGHT - 6,
                            PICTURE_SANS " font-size=\"30\" font-weight=\"bold\"", printable);
    *size = append_cards(shapes, cards, options->poster ? TITLE_HEIGHT : 0);
    if (options->poster)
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
