/* What the boxes of a picture and its arrows share: where each row was drawn. */
#pragma once

#include "layout/picture.h"

enum { INSET = 12, LANE_WIDTH = 9, MOST_LANES = 6 };

typedef struct {
    const Row *row;
    int top, height;
} PlacedRow;

typedef struct {
    Shape *group;
    const Sheet *sheet;
    int left, right, y; /* the sides of the boxes, and how far down they have come */
    GArray *placed;     /* PlacedRow */
} Canvas;

static inline int columns(unsigned count) {
    return (int)count * PICTURE_COLUMN;
}

/* picture_arrows.c: from registers on the left, and from slots round the right. */
void canvas_draw_tags(Canvas *canvas, const Diagram *diagram);
void canvas_draw_arrows(Canvas *canvas);
