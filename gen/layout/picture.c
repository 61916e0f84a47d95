/* Whole pixels throughout, so no number depends on a locale. */
#include "layout/picture.h"

#include <string.h>

#include "base/text.h"
#include "layout/canvas.h"
#include "layout/grid.h"
#include "render/markup.h"

enum {
    LINE = 18,
    ROW_MARGIN = 7, /* above and below a row's lines */
    TITLE = 22,
    HEADING = 24,
    BASELINE = 13,
    LEAST_VALUE = 25, /* columns for a register's value and its remark */
    MOST_VALUE = 38,
};

#define GLOW "#ffe9a3"
#define SOFT_TEXT "fill=\"" PICTURE_SOFT "\""

typedef struct {
    const char *fill, *strong, *edge, *ink;
} Tint;

static const Tint frame_tints[BAND_TINTS] = {
    {"#edf3fc", "#d5e4f8", "#7fa5d6", "#0e3b77"}, {"#ecfaf3", "#cff0df", "#6dbb94", "#0b5a33"},
    {"#f5effc", "#e6d7f7", "#ab88d1", "#471476"}, {"#ebf8fa", "#cdeef2", "#68b5be", "#0b5660"},
    {"#fceff6", "#f7d7e9", "#d186b1", "#76124b"},
};
static const Tint neutral_tint = {"#f4f5f6", "#e5e7ea", "#a0a6b0", "#3d434c"};
static const Tint stale_tint = {"#ffffff", "#f4f5f6", "#a0a6b0", PICTURE_SOFT};

void picture_append_text(GString *out, int x, int y, const char *attributes, const char *text) {
    if (!*text)
        return;
    g_string_append_printf(out, "<text x=\"%d\" y=\"%d\" %s%s>", x, y, attributes,
                           strstr(text, "  ") ? " xml:space=\"preserve\"" : "");
    markup_append(out, text);
    g_string_append(out, "</text>\n");
}

void canvas_rectangle(GString *out, int x, int y, Size size, const char *fill,
                      const char *attributes) {
    g_string_append_printf(out,
                           "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\" %s/>\n",
                           x, y, size.width, size.height, fill, attributes);
}

/* Draws text in the lines that it has, or else in lines of `room` columns, and counts them. */
static int append_lines(GString *out, int x, int y, const char *attributes, const char *text,
                        unsigned room) {
    int count = 0;
    for (unsigned width = 0; *text; count++) {
        size_t length =
            strchr(text, '\n') ? strcspn(text, "\n") : grid_fit_words(text, room, &width);
        g_autofree char *line = g_strndup(text, length);
        picture_append_text(out, x, y + count * LINE, attributes, line);
        text += length + (text[length] == '\n');
    }
    return count;
}

static const char *label_attributes(const Slot *slot) {
    if (!slot || slot->stale || slot->role == ROLE_PADDING || slot->role == ROLE_UNUSED)
        return SOFT_TEXT;
    return slot->damaged ? BOLD " fill=\"" PICTURE_ALARM "\"" : slot->changed ? BOLD : "";
}

static void draw_row(Canvas *canvas, const Row *row, const Tint *tint) {
    const Widths *widths = &canvas->sheet->widths;
    g_autoptr(GString) text = g_string_new(NULL);
    int x = canvas->left + INSET, y = canvas->y + ROW_MARGIN + BASELINE;
    int field = x + columns(widths->place + 2), field_end = field + columns(widths->field + 1);
    unsigned room = widths->field - (row->offset.width ? row->offset.width + 1 : 0);
    picture_append_text(text, x, y, SOFT_TEXT, row->place.text);
    picture_append_text(text, field_end, y, SOFT_TEXT " text-anchor=\"end\"", row->offset.text);
    int lines = append_lines(text, field, y, label_attributes(row->slot), row->label.text, room);
    int bytes = append_lines(text, field_end + columns(2), y, "", row->bytes, widths->bytes);
    lines = MAX(MAX(lines, bytes), 1);
    lines += append_lines(text, field, y + lines * LINE, label_attributes(row->slot),
                          row->state.text, widths->field);
    PlacedRow placed = {row, canvas->y, lines * LINE + 2 * ROW_MARGIN};
    const char *fill = row->slot && row->slot->damaged   ? "#fde3df"
                       : row->slot && row->slot->changed ? GLOW
                                                         : tint->fill;
    g_autofree char *stroke = g_strdup_printf("stroke=\"%s\"", tint->strong);
    canvas_rectangle(canvas->out, canvas->left, placed.top,
                     (Size){canvas->right - canvas->left, placed.height}, fill, stroke);
    g_string_append(canvas->out, text->str);
    g_array_append_val(canvas->placed, placed);
    canvas->y += placed.height;
}

static void draw_band(Canvas *canvas, const Box *box, const Band *band) {
    bool is_tinted = band->kind == BAND_FRAME || band->kind == BAND_RED_ZONE;
    const Tint *tint = is_tinted                  ? &frame_tints[band->tint]
                       : band->kind == BAND_STALE ? &stale_tint
                                                  : &neutral_tint;
    int top = canvas->y, width = canvas->right - canvas->left;
    if (band->title.width) {
        g_autofree char *ink = g_strdup_printf(BOLD " font-size=\"12\" fill=\"%s\"", tint->ink);
        unsigned taken = 0;
        g_autofree char *title = g_strndup(
            band->title.text, grid_fit(band->title.text, width / PICTURE_COLUMN - 1, &taken));
        canvas_rectangle(canvas->out, canvas->left, top, (Size){width, TITLE}, tint->strong, "");
        picture_append_text(canvas->out, canvas->left + INSET, top + BASELINE + 2, ink, title);
        canvas->y += TITLE;
    }
    for (unsigned i = 0; i < band->count; i++)
        draw_row(canvas, &g_array_index(box->rows, Row, band->first + i), tint);
    bool is_dashed = band->kind == BAND_RED_ZONE || band->kind == BAND_STALE;
    g_autofree char *stroke = g_strdup_printf("stroke=\"%s\" stroke-width=\"1.5\"%s", tint->edge,
                                              is_dashed ? " stroke-dasharray=\"5 3\"" : "");
    canvas_rectangle(canvas->out, canvas->left, top, (Size){width, canvas->y - top}, "none",
                     stroke);
}

static void draw_heading(GString *out, int x, int y, Cell heading) {
    g_autofree char *text =
        g_strndup(heading.text, strlen(heading.text) - g_str_has_suffix(heading.text, ":"));
    picture_append_text(out, x, y + BASELINE + 2, PICTURE_SANS " " BOLD " " SOFT_TEXT, text);
}

static void draw_box(Canvas *canvas, const Box *box) {
    draw_heading(canvas->out, canvas->left, canvas->y, box->heading);
    canvas->y += HEADING;
    for (unsigned i = 0; i < box->bands->len; i++)
        draw_band(canvas, box, &g_array_index(box->bands, Band, i));
    canvas->y += INSET;
}

/* A remark stands under its value, which keeps the column narrow. */
static Size draw_registers(GString *out, const Sheet *sheet, const Diagram *diagram, int x) {
    unsigned room = CLAMP(sheet->widths.meaning + 1, LEAST_VALUE, MOST_VALUE);
    int value_x = x + columns(sheet->widths.name + 2), width = value_x - x + columns(room);
    int y = HEADING;
    draw_heading(out, x, 0, diagram->registers_heading);
    for (unsigned i = 0; i < diagram->registers->len; i++) {
        const RegisterLine *line = &g_array_index(diagram->registers, RegisterLine, i);
        g_autoptr(GString) text = g_string_new(NULL);
        g_autofree char *value = g_strconcat(line->value.text, line->pointee.width ? " " : NULL,
                                             line->pointee.text, NULL);
        bool changed = i > 0 && line->source->changed;
        unsigned taken = text_width(value) + 1;
        bool beside = taken + line->remark.width <= room;
        picture_append_text(text, x, y + BASELINE + 2, BOLD, line->name.text);
        int lines = append_lines(text, value_x, y + BASELINE + 2, changed ? BOLD : "", value, room);
        int more = append_lines(text, value_x + (beside ? columns(taken) : 0),
                                y + BASELINE + 2 + (beside ? 0 : lines * LINE),
                                SOFT_TEXT " font-size=\"12\"", line->remark.text, room + 2);
        int height = (lines + (beside ? 0 : more)) * LINE + 4;
        if (changed)
            canvas_rectangle(out, x - 5, y, (Size){width + 5, height - 1}, GLOW, "rx=\"3\"");
        g_string_append(out, text->str);
        y += height;
    }
    return (Size){x + width, y};
}

Size picture_append_diagram(GString *out, const Sheet *sheet, const Diagram *diagram, int tags) {
    const Widths *widths = &sheet->widths;
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(PlacedRow));
    int width = 2 * INSET + columns(widths->place + widths->field + 3) +
                (widths->bytes ? columns(widths->bytes + 2) : 0);
    Canvas canvas = {out, sheet, tags, tags + width, 0, placed};
    draw_box(&canvas, &diagram->stack);
    if (diagram->panel.rows->len)
        draw_box(&canvas, &diagram->panel);
    canvas_draw_tags(&canvas, diagram);
    canvas_draw_arrows(&canvas);
    Size size = draw_registers(out, sheet, diagram, canvas.right + 2 * INSET + MOST_LANES * LANE);
    size.height = MAX(size.height, canvas.y);
    for (unsigned i = 0; i < diagram->asides->len; i++) {
        const Aside *aside = &g_array_index(diagram->asides, Aside, i);
        int x = tags + (aside->is_heading ? 0 : INSET);
        size.height +=
            LINE * append_lines(out, x, size.height + BASELINE, aside->is_heading ? SOFT_TEXT : "",
                                aside->text.text, (size.width - x) / PICTURE_COLUMN);
    }
    return size;
}
