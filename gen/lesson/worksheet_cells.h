/* The values in a diagram, as one list of cells, whatever holds them. Private to the worksheet. */
#pragma once

#include "lesson/lesson.h"

typedef struct {
    char *place;      /* the same in every diagram that has this cell */
    char *content;    /* equal in two diagrams if the cell kept its value in between */
    char *value;      /* as drawn */
    const char *name; /* a variable's, or NULL */
    bool changed;
    uint64_t address; /* the stack address that a register shows as a number, or 0 */

    /* One of these holds it. */
    RegisterRow *row;
    Slot *slot;
    LooseVariable *loose;
} WorksheetCell;

/* An array of WorksheetCell, for the cells that have a value. Unreffing it frees all. */
GArray *worksheet_cells(const Trace *trace, Scene *scene);

/* Shows `text` in place of the value, and forgets everything else that tells it. */
void worksheet_cell_hide(const Pool *strings, const WorksheetCell *cell, const char *text);
