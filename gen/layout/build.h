/* What the files that build a diagram share. Every cell's text lasts as long as the diagram. */
#pragma once

#include "layout/diagram.h"

/* Borrows text that the story or the templates own. NULL gives an empty cell. */
Cell cell_of(Sheet *sheet, const char *text);
Cell cell_phrase(Sheet *sheet, const char *id);
Cell cell_fill(Sheet *sheet, const char *id, ...) G_GNUC_NULL_TERMINATED;
Cell cell_count(Sheet *sheet, const char *id, uint64_t count);
Cell cell_join(Sheet *sheet, Cell first, Cell second);

/* Sets Sheet.stock. */
void cell_make_stock(Sheet *sheet);

/* A stack address, unless a worksheet asks for it. */
Cell cell_address(Sheet *sheet, const Scene *scene, uint64_t address);

/* measure.c */
Widths measure_sheet(const Sheet *sheet);

/* rows.c */
void build_stack(Sheet *sheet, Diagram *diagram);
void build_panel(Sheet *sheet, Diagram *diagram);
Row row_without_slot(Sheet *sheet, uint64_t address, uint64_t size, Cell label);

/* The index of the outermost frame that is drawn in full: the one whose instruction this is. */
unsigned first_open_frame(const Scene *scene);

/* markers.c */
void place_markers(Sheet *sheet, Diagram *diagram);

/* asides.c */
void add_aside(Diagram *diagram, Cell text, bool is_heading);
void build_asides(Sheet *sheet, Diagram *diagram);
