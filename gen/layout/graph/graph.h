/* A graph: one scene's memory as a teacher draws it, with boxes, cells and arrows. Everything is
 * placed and routed here, on a grid of characters, so that text and pictures cannot disagree.
 *
 * An atlas gives the graphs of a source-level lesson one at a time. It measures the whole run
 * first, so that nothing moves from step to step. */
#pragma once

#include "base/arrays.h"
#include "layout/display.h"
#include "lesson/lesson.h"

typedef struct {
    int x, y;
} Point;

typedef struct {
    int x, y, width, height;
} Rect;

typedef enum {
    ITEM_BOX,     /* its rectangle includes its border */
    ITEM_CELL,    /* and this one a bar on each side, which it shares with its neighbors */
    ITEM_TITLE,   /* on the border of the box before it */
    ITEM_NAME,    /* of a variable, a member or an element */
    ITEM_VALUE,   /* the column after it is for the mark of a change */
    ITEM_CAPTION, /* an index, a count, a remark */
} GraphItemKind;

typedef enum { BOX_NESTED, BOX_FRAME, BOX_STATIC, BOX_BLOCK, BOX_FREED, BOX_LOST } BoxKind;

typedef struct {
    GraphItemKind kind;
    Rect rect;
    const char *text; /* printable, and ASCII if that is asked for; empty for a box */
    BoxKind box;      /* a box's or a title's */
    unsigned depth;   /* a frame's, for its tint */
    bool changed, damaged, emphasized;
} GraphItem;

typedef enum { LINK_LIVE, LINK_PAST_END, LINK_DANGLING } LinkKind;

typedef enum {
    TARGET_NONE, /* it is folded, or has no place in the picture */
    TARGET_BOX,  /* a whole block: an arrow stops outside it, on any side */
    TARGET_ROW,  /* a variable or a member: an arrow stops beside it */
    TARGET_CELL, /* an arrow stops under it */
} TargetKind;

/* A pointer. If it has no route, items name its target instead. */
typedef struct {
    const MemorySlot *slot;
    LinkKind kind;
    Point dot;
    int room; /* the columns for a value, from the dot on */
    bool is_in_node, leaves_left;
    TargetKind target_kind;
    Rect target;

    GArray *route; /* Point: the dot, each corner, and the end; or NULL */
    bool joins;    /* it ends on another arrow to the same target, and so has no head */
    Point heading; /* else the step from its head to the target */
} GraphLink;

typedef struct {
    Size size;
    GArray *items; /* GraphItem; a box comes before what is in it */
    GArray *links; /* GraphLink */
    bool repeats;  /* it shows what that of the step just before did */
} Graph;

typedef enum {
    MEDIUM_TEXT,    /* within --width, and a pointer that finds no route names its target */
    MEDIUM_PICTURE, /* somewhat wider, and such a pointer is left to be drawn as a straight line */
} Medium;

typedef struct Atlas Atlas;

Atlas *atlas_new(const Lesson *lesson, Medium medium);
void atlas_free(Atlas *atlas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Atlas, atlas_free)

/* It is valid until the next is asked for. */
const Graph *atlas_graph(Atlas *atlas, const Scene *scene);

/* text.c: with boxes and arrows drawn in characters. Every line ends in a newline. */
void graph_append_text(GString *out, const Graph *graph, bool is_ascii);

/* shapes.c: a group, with its size. */
Shape *graph_shapes(const Graph *graph);

static inline int rect_right(Rect rect) {
    return rect.x + rect.width;
}

static inline int rect_bottom(Rect rect) {
    return rect.y + rect.height;
}

static inline bool rect_holds(Rect rect, Point point) {
    return point.x >= rect.x && point.x < rect_right(rect) && point.y >= rect.y &&
           point.y < rect_bottom(rect);
}

static inline bool points_equal(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

/* One square from `from` towards `to`, which is in the same row or column. */
static inline Point point_step(Point from, Point to) {
    return (Point){(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}
