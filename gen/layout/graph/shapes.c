/* A graph as shapes. Lines run through the middle of the grid's squares, as they do in text. */
#include <math.h>
#include <string.h>

#include "layout/graph/atlas.h"
#include "layout/tint.h"

enum {
    ROW = 20, /* pixels, as are the rest */
    BASELINE = 15,
    CORNER = 4,
    DOT = 7,
    JOINT = 6,
    HEAD_LENGTH = 8,
    HEAD_HALF_WIDTH = 4,
};

#define COLOR_ARROW "#39414d"

static const Tint block_tint = {"#fdf6ec", "#f6e3c5", "#c79a55", "#63400a"};
static const Tint lost_tint = {COLOR_DAMAGED, COLOR_DAMAGED, COLOR_ALARM, COLOR_ALARM};

static Point middle_of(Point square) {
    return (Point){square.x * PICTURE_COLUMN + PICTURE_COLUMN / 2, square.y * ROW + ROW / 2};
}

static const Tint *tint_of(const GraphItem *item) {
    static const Tint *const tints[] = {
        [BOX_NESTED] = &stale_tint, [BOX_STATIC] = &neutral_tint, [BOX_BLOCK] = &block_tint,
        [BOX_FREED] = &stale_tint,  [BOX_LOST] = &lost_tint,
    };
    return item->box == BOX_FRAME ? &frame_tints[item->depth % BAND_TINTS] : tints[item->box];
}

static void add_box(Shape *group, const GraphItem *item) {
    const Tint *tint = tint_of(item);
    Point at = middle_of((Point){item->rect.x, item->rect.y});
    Size size = {(item->rect.width - 1) * PICTURE_COLUMN, (item->rect.height - 1) * ROW};
    Style style = item->box == BOX_FREED    ? STYLE_DASHED_LINE
                  : item->box == BOX_NESTED ? STYLE_PLAIN
                                            : STYLE_BOX;
    shape_add_rectangle(group, at.x, at.y, size, style, tint->fill,
                        item->emphasized ? COLOR_ACCENT : tint->edge);
}

static const char *ground_of(const GraphItem *item) {
    return item->damaged ? COLOR_DAMAGED : item->changed ? COLOR_CHANGED : NULL;
}

static void add_ground(Shape *group, Rect rect, Style style, const char *fill, const char *stroke) {
    Size size = {rect.width * PICTURE_COLUMN + 6, ROW - 2};
    shape_add_rectangle(group, rect.x * PICTURE_COLUMN - 3, rect.y * ROW + 1, size, style, fill,
                        stroke);
}

static void add_text(Shape *group, const GraphItem *item) {
    Rect rect = item->rect;
    int x = rect.x * PICTURE_COLUMN, y = rect.y * ROW + BASELINE;
    const Tint *tint = tint_of(item);
    if (item->emphasized)
        add_ground(group, rect, STYLE_TAG, COLOR_PAPER, COLOR_ACCENT);
    if (item->kind == ITEM_CELL) {
        Size size = {(rect.width - 1) * PICTURE_COLUMN, ROW};
        x += PICTURE_COLUMN / 2;
        shape_add_rectangle(group, x, rect.y * ROW, size, STYLE_PLAIN,
                            ground_of(item) ? ground_of(item) : COLOR_PAPER, tint->edge);
        shape_add_text(group, x + size.width / 2, y, STYLE_CENTERED, NULL, item->text);
    } else if (item->kind == ITEM_TITLE) {
        if (!item->emphasized)
            add_ground(group, rect, STYLE_TAG, tint->strong, tint->edge);
        shape_add_text(group, x + rect.width * PICTURE_COLUMN / 2, y - 1, STYLE_STRONG_TAG_NAME,
                       tint->ink, item->text);
    } else if (item->kind == ITEM_VALUE) {
        if (ground_of(item))
            add_ground(group, rect, STYLE_GLOW, ground_of(item), NULL);
        shape_add_text(group, x, y, STYLE_STRONG, NULL, item->text);
    } else {
        bool is_name = item->kind == ITEM_NAME;
        shape_add_text(group, x, y, is_name ? STYLE_PLAIN : STYLE_REMARK,
                       is_name ? NULL : COLOR_SOFT, item->text);
    }
}

static void add_path(Shape *group, Shape look, const PathStep *steps, unsigned count) {
    look.kind = SHAPE_PATH;
    memcpy(look.path, steps, count * sizeof *steps);
    shape_add(group, look);
}

/* Draws from `from` round one corner, and gives where that ends. */
static Point add_corner(Shape *group, Shape look, Point from, Point corner, Point to) {
    Point in = point_step(from, corner), out = point_step(corner, to);
    Point bend = {(in.x + out.x) * CORNER, (in.y + out.y) * CORNER};
    const PathStep steps[] = {
        {PATH_MOVE_TO, {from.x, from.y}},
        {PATH_LINE_TO, {corner.x - in.x * CORNER, corner.y - in.y * CORNER}},
        {PATH_CURVE_BY, {in.x * CORNER, in.y * CORNER, bend.x, bend.y}},
    };
    add_path(group, look, steps, G_N_ELEMENTS(steps));
    return (Point){corner.x + out.x * CORNER, corner.y + out.y * CORNER};
}

static void add_line(Shape *group, Shape look, Point from, Point to) {
    const PathStep steps[] = {{PATH_MOVE_TO, {from.x, from.y}}, {PATH_LINE_TO, {to.x, to.y}}};
    add_path(group, look, steps, G_N_ELEMENTS(steps));
}

static void add_head(Shape *group, Shape look, Point from, Point tip, bool is_hollow) {
    double length = MAX(hypot(tip.x - from.x, tip.y - from.y), 1);
    double x = (tip.x - from.x) / length, y = (tip.y - from.y) / length;
    Point base = {tip.x - (int)lround(x * HEAD_LENGTH), tip.y - (int)lround(y * HEAD_LENGTH)};
    Point side = {(int)lround(y * HEAD_HALF_WIDTH), -(int)lround(x * HEAD_HALF_WIDTH)};
    const PathStep steps[] = {{PATH_MOVE_TO, {tip.x, tip.y}},
                              {PATH_LINE_TO, {base.x + side.x, base.y + side.y}},
                              {PATH_LINE_TO, {base.x - side.x, base.y - side.y}},
                              {PATH_CLOSE, {0}}};
    add_line(group, look, from, base);
    add_path(group, (Shape){.fill = is_hollow ? COLOR_PAPER : look.stroke, .stroke = look.stroke},
             steps, G_N_ELEMENTS(steps));
}

static bool has_title_at(const Graph *graph, Point at) {
    FOR_EACH_IN (const GraphItem, item, graph->items) {
        Rect rect = {item->rect.x - 1, item->rect.y, item->rect.width + 2, 1};
        if (item->kind == ITEM_TITLE && rect_holds(rect, at))
            return true;
    }
    return false;
}

/* Where a head touches its target: at a border, or else at the edge of its own square. */
static Point tip_of(const Graph *graph, const GraphLink *link, Point head) {
    Point step = link->heading, middle = middle_of(head);
    bool meets_border = link->target_kind == TARGET_BOX &&
                        !has_title_at(graph, (Point){head.x + step.x, head.y + step.y});
    Point reach =
        meets_border ? (Point){PICTURE_COLUMN - 1, ROW - 2} : (Point){PICTURE_COLUMN / 2, ROW / 2};
    return (Point){middle.x + step.x * reach.x, middle.y + step.y * reach.y};
}

static void add_route(Shape *group, Shape look, const Graph *graph, const GraphLink *link) {
    const Point *points = (const Point *)link->route->data;
    unsigned last = link->route->len - 1;
    Point from = middle_of(points[0]), end = middle_of(points[last]);
    for (unsigned i = 1; i < last; i++)
        from = add_corner(group, look, from, middle_of(points[i]), middle_of(points[i + 1]));
    if (link->joins) {
        add_line(group, look, from, end);
        shape_add(group, (Shape){SHAPE_DOT, .x = end.x, .y = end.y, .size = {JOINT, JOINT},
                                 .fill = look.stroke});
        return;
    }
    Point tip = tip_of(graph, link, points[last]);
    if (from.x != tip.x && from.y != tip.y) {
        add_line(group, look, from, end);
        from = end;
    }
    add_head(group, look, from, tip, link->kind == LINK_PAST_END);
}

static void add_link(Shape *group, const Graph *graph, const GraphLink *link) {
    bool dangles = link->kind == LINK_DANGLING, is_hollow = link->kind == LINK_PAST_END;
    Shape look = {.style = dangles ? STYLE_DASHED_LINE : STYLE_LINE,
                  .stroke = dangles               ? COLOR_ALARM
                            : link->slot->changed ? COLOR_ACCENT
                                                  : COLOR_ARROW};
    Point dot = middle_of(link->dot);
    Rect target = link->target;
    if (link->slot->changed)
        add_ground(group, (Rect){link->dot.x, link->dot.y, 1, 1}, STYLE_GLOW, COLOR_CHANGED, NULL);
    if (link->route)
        add_route(group, look, graph, link);
    else
        add_head(group, look, dot,
                 middle_of((Point){CLAMP(link->dot.x, target.x, rect_right(target) - 1),
                                   CLAMP(link->dot.y, target.y, rect_bottom(target) - 1)}),
                 is_hollow);
    shape_add(group, (Shape){SHAPE_DOT, .x = dot.x, .y = dot.y, .size = {DOT, DOT},
                             .fill = is_hollow ? COLOR_PAPER : look.stroke, .stroke = look.stroke});
}

Shape *graph_shapes(const Graph *graph) {
    Size size = {(graph->size.width + 1) * PICTURE_COLUMN, graph->size.height * ROW + 1};
    Shape *group = shape_add(NULL, (Shape){SHAPE_GROUP, .size = size});
    FOR_EACH_IN (const GraphItem, item, graph->items) {
        if (item->kind == ITEM_BOX)
            add_box(group, item);
        else
            add_text(group, item);
    }
    FOR_EACH_IN (const GraphLink, link, graph->links)
        if (link->target_kind != TARGET_NONE)
            add_link(group, graph, link);
    return group;
}
