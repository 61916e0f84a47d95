/* What the files that build a diagram share. Every cell's text lasts as long as the diagram. */
#pragma once

#include "layout/diagram.h"
#include "wording/phrases.h"

/* Borrows text that the lesson or the templates own. NULL gives an empty cell. */
Cell cell_of(Sheet *sheet, const char *text);
Cell cell_phrase(Sheet *sheet, PhraseId id);
Cell cell_fill(Sheet *sheet, PhraseId id, ...) G_GNUC_NULL_TERMINATED;
Cell cell_count(Sheet *sheet, PhraseId id, uint64_t count);
Cell cell_join(Sheet *sheet, const char *first, const char *second, const char *third);

/* A stack address, unless a worksheet asks for it. */
Cell cell_address(Sheet *sheet, const Diagram *diagram, uint64_t address);

/* measure.c */
Widths measure_sheet(Sheet *sheet);

/* rows.c */
void build_stack(Sheet *sheet, Diagram *diagram);
void build_panel(Sheet *sheet, Diagram *diagram);
Row row_without_slot(Sheet *sheet, uint64_t address, uint64_t size, Cell label);

/* The index of the outermost frame that is drawn in full: the one whose instruction this is. */
unsigned first_open_frame(const Diagram *diagram);

/* markers.c */
void place_markers(Sheet *sheet, Diagram *diagram);

/* asides.c */
void add_aside(Diagram *diagram, Cell text, bool is_heading);
void build_asides(Sheet *sheet, Diagram *diagram);

/* With a mark before it, if the author highlights it. */
Cell cell_directed(Sheet *sheet, const char *text, Direction direction);

/* What follows `before` to point out a callout: its text, or if that is long a reference to an
 * aside. */
Cell cell_callout(Sheet *sheet, Cell before, const char *name, Direction direction);
