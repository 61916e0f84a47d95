/* One diagram as SVG shapes: real boxes, and arrows that end at the byte they point to. */
#pragma once

#include "layout/diagram.h"

#define PICTURE_COLUMN 8 /* the width allowed for one column of 13-pixel text */
#define PICTURE_SANS "font-family=\"Lato, Helvetica, Arial, DejaVu Sans, sans-serif\""
#define PICTURE_SOFT "#535b66"
#define PICTURE_ACCENT "#0b57b8"
#define PICTURE_ALARM "#a81d14"

typedef struct {
    int width, height;
} Size;

/* Draws from the origin. `tags` is the room on the left for the names of registers. */
Size picture_append_diagram(GString *out, const Sheet *sheet, const Diagram *diagram, int tags);

/* The room that a diagram's register names need. */
int picture_tags_width(const Diagram *diagram);

/* `y` is the baseline. Nothing is drawn for empty text. */
void picture_append_text(GString *out, int x, int y, const char *attributes, const char *text);
