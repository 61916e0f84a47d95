/* One diagram as shapes: real boxes, and arrows that end at the byte they point to. */
#pragma once

#include "layout/diagram.h"
#include "layout/display.h"

/* A group, with its size. `tags` is the room on the left for the names of registers. */
Shape *picture_of_diagram(const Sheet *sheet, const Diagram *diagram, int tags);

/* The room that a diagram's register names need. */
int picture_tags_width(const Diagram *diagram);
