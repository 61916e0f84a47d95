/* What the boxes of a picture and its arrows share: where each row was drawn. */
#pragma once

#include "layout/picture.h"

enum { INSET = 12, LANE = 9, MOST_LANES = 6 };

#define BOLD "font-weight=\"bold\""

typedef struct {
    const Row *row;
    int top, height;
} PlacedRow;

typedef struct {
    GString *out;
    const Sheet *sheet;
    int left, right, y; /* the sides of the boxes, and how far down they have come */
    GArray *placed;     /* PlacedRow */
} Canvas;

static inline int columns(unsigned count) {
    return (int)count * PICTURE_COLUMN;
}

void canvas_rectangle(GString *out, int x, int y, Size size, const char *fill,
                      const char *attributes);

/* picture_arrows.c: from registers on the left, and from slots round the right. */
void canvas_draw_tags(Canvas *canvas, const Diagram *diagram);
void canvas_draw_arrows(Canvas *canvas);
