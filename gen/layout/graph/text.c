/* A graph in characters. */
#include "base/text.h"
#include "layout/graph/atlas.h"

enum { EAST = 1, SOUTH = 2, WEST = 4, NORTH = 8, ARM_SETS = 16 };

typedef struct {
    const char *lines[ARM_SETS]; /* by the arms that meet in a square */
    const char *dots[3];         /* by LinkKind */
    const char *heads[ARM_SETS], *hollow_heads[ARM_SETS];
    const char *emphasis;
} GraphGlyphs;

static const GraphGlyphs box_glyphs = {
    {" ", "─", "│", "┌", "─", "─", "┐", "┬", "│", "└", "│", "├", "┘", "┴", "┤", "┼"},
    {[LINK_LIVE] = "●", [LINK_PAST_END] = "○", [LINK_DANGLING] = "×"},
    {[EAST] = "▶", [SOUTH] = "▼", [WEST] = "◀", [NORTH] = "▲"},
    {[EAST] = "▷", [SOUTH] = "▽", [WEST] = "◁", [NORTH] = "△"},
    "»",
};

/* A corner or a joint is `+`, and where two lines cross the upright one is drawn. */
static const GraphGlyphs ascii_glyphs = {
    {" ", "-", "|", "+", "-", "-", "+", "+", "|", "+", "|", "+", "+", "+", "+", "|"},
    {[LINK_LIVE] = "o", [LINK_PAST_END] = "e", [LINK_DANGLING] = "x"},
    {[EAST] = ">", [SOUTH] = "v", [WEST] = "<", [NORTH] = "^"},
    {[EAST] = ">", [SOUTH] = "v", [WEST] = "<", [NORTH] = "^"},
    "@",
};

typedef struct {
    const char *text; /* that begins here, and may cover the next squares */
    uint8_t arms;
} TextSquare;

typedef struct {
    const GraphGlyphs *glyphs;
    int width;
    TextSquare *squares;
} TextCanvas;

static TextSquare *square_at(const TextCanvas *canvas, int x, int y) {
    return &canvas->squares[y * canvas->width + x];
}

static void put(const TextCanvas *canvas, int x, int y, const char *text) {
    if (text && text_width(text))
        square_at(canvas, x, y)->text = text;
}

static unsigned arm_towards(Point step) {
    return step.x > 0 ? EAST : step.x < 0 ? WEST : step.y > 0 ? SOUTH : NORTH;
}

static void draw_line(const TextCanvas *canvas, Point from, Point to) {
    Point step = point_step(from, to);
    while (!points_equal(from, to)) {
        square_at(canvas, from.x, from.y)->arms |= arm_towards(step);
        from = (Point){from.x + step.x, from.y + step.y};
        square_at(canvas, from.x, from.y)->arms |= arm_towards((Point){-step.x, -step.y});
    }
}

static const char *mark_of(const GraphItem *item) {
    return item->damaged ? "!" : item->changed ? "*" : NULL;
}

static void draw_item(const TextCanvas *canvas, const GraphItem *item) {
    Rect rect = item->rect;
    int right = rect_right(rect) - 1, bottom = rect_bottom(rect) - 1, x = rect.x;
    if (item->kind == ITEM_BOX) {
        const Point corners[] = {{x, rect.y}, {right, rect.y}, {right, bottom}, {x, bottom}};
        for (unsigned i = 0; i < G_N_ELEMENTS(corners); i++)
            draw_line(canvas, corners[i], corners[(i + 1) % G_N_ELEMENTS(corners)]);
        return;
    }
    if (item->kind == ITEM_CELL) {
        square_at(canvas, x, rect.y)->arms = square_at(canvas, right, rect.y)->arms = NORTH | SOUTH;
        x = MIN(x + BOX_INSET, right - 1 - (int)text_width(item->text));
    } else if (item->kind == ITEM_TITLE) {
        put(canvas, x - 1, rect.y, " ");
        put(canvas, right + 1, rect.y, " ");
    }
    put(canvas, x, rect.y, item->text);
    put(canvas, x + (int)text_width(item->text), rect.y, mark_of(item));
    if (item->emphasized && !square_at(canvas, x - 1, rect.y)->arms != (item->kind == ITEM_TITLE))
        put(canvas, x - 1, rect.y, canvas->glyphs->emphasis);
}

/* The mark of a changed pointer stands between its dot and its name. */
static void draw_link(const TextCanvas *canvas, const GraphLink *link) {
    const Point *points = (const Point *)link->route->data, *end = &points[link->route->len - 1];
    const GraphGlyphs *glyphs = canvas->glyphs;
    for (const Point *point = points; point < end; point++)
        draw_line(canvas, point[0], point[1]);
    put(canvas, link->dot.x, link->dot.y, glyphs->dots[link->kind]);
    if (link->slot->changed)
        put(canvas, link->dot.x + (link->leaves_left ? 1 : -1), link->dot.y, "*");
    const char *const *heads = link->kind == LINK_PAST_END ? glyphs->hollow_heads : glyphs->heads;
    if (!link->joins)
        put(canvas, end->x, end->y, heads[arm_towards(link->heading)]);
}

void graph_append_text(GString *out, const Graph *graph, bool is_ascii) {
    Size size = {graph->size.width + 1, graph->size.height};
    g_autofree TextSquare *squares = g_new0(TextSquare, (size_t)size.width * size.height + 1);
    TextCanvas canvas = {is_ascii ? &ascii_glyphs : &box_glyphs, size.width, squares};
    FOR_EACH_IN (const GraphItem, item, graph->items)
        draw_item(&canvas, item);
    FOR_EACH_IN (const GraphLink, link, graph->links)
        if (link->route)
            draw_link(&canvas, link);
    for (int y = 0; y < size.height; y++) {
        size_t end = out->len;
        for (int x = 0; x < size.width;) {
            const TextSquare *square = square_at(&canvas, x, y);
            g_string_append(out, square->text ? square->text : canvas.glyphs->lines[square->arms]);
            x += square->text ? (int)text_width(square->text) : 1;
            end = square->text || square->arms ? out->len : end;
        }
        g_string_append_c(g_string_truncate(out, end), '\n');
    }
}
