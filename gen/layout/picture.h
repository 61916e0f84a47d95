/* One diagram as shapes: real boxes, and arrows that end at the byte they point to. */
#pragma once

#include "layout/diagram.h"
#include "layout/display.h"

#define ROOM_REGISTERS 64

/* The room that diagrams need. Drawing one adds to it, so those that are drawn a second time with
 * the same room have all their parts in the same places. */
typedef struct {
    int tags;                           /* the width of the registers' names, on the left */
    int lanes;                          /* for arrows, on the right */
    int register_lines[ROOM_REGISTERS]; /* that each takes with its remark */
    int memory_width;                   /* left of the registers */
    int stack_height;
    bool holds_rows; /* room is kept for the stack to grow, so that no row has to move */
} PictureRoom;

/* A group, with its size. */
Shape *picture_of_diagram(const Sheet *sheet, const Diagram *diagram, PictureRoom *room);

/* The same without the column of registers, or the lines under the boxes. */
Shape *picture_of_memory(const Sheet *sheet, const Diagram *diagram, PictureRoom *room);
