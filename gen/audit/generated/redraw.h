/* A redrawing: lines that stackstep drew, drawn again from a run of the same example. Comparing the
 * two needs no knowledge of what they mean, so it reaches what no hand-drawn diagram has: globals,
 * the heap, frame titles, several stacks, and pictures at the source level. */
#pragma once

#include "audit/report/report.h"
#include "options/options.h"

typedef struct {
    GArray *lines;                  /* PageLine */
    unsigned first_line, last_line; /* of the page's own */
} Redrawing;

/* A Redrawing for the page or for each of its regions. What cannot be run is noted in the report.
 */
GPtrArray *redrawings_find(const Claims *claims, const char *path, const char *text,
                           const Options *options, Report *report);

/* How many lines differ, roughly. */
typedef struct {
    unsigned in_code;     /* headings, listings and sources */
    unsigned in_steps;    /* those of steps, with their diagrams */
    unsigned same_blocks; /* headings and diagrams of steps that do not differ at all */
} RedrawSlips;

/* Holds every number, name and marker to the redrawing, in each block that is still in its layout.
 * The PageLines of those blocks are added to the set `compared`. */
RedrawSlips redrawing_compare(const Redrawing *redrawing, const Claims *claims,
                              GHashTable *compared, Report *report);
