/* A redrawing: lines that stackstep drew, drawn again from a run of the same example. Comparing the
 * two needs no knowledge of what they mean, so it covers every view in every wording. */
#pragma once

#include "audit/report/report.h"
#include "options/options.h"

typedef struct {
    GArray *lines; /* PageLine */
    const Arch *arch;
    unsigned first_line, last_line; /* of the page's own */
} Redrawing;

/* A Redrawing for the page or for each of its regions. What cannot be run is noted in the report.
 */
GPtrArray *redrawings_find(const Claims *claims, const char *path, const char *text,
                           const Options *options, Report *report);

/* Holds every number, name and marker to the redrawing, in each block that is still in its layout.
 * The PageLines of those blocks are added to the set `compared`. */
void redrawing_compare(const Redrawing *redrawing, const Claims *claims, GHashTable *compared,
                       Report *report);

/* How many of the page's steps are not drawn exactly so; all that there can be if it has none. */
unsigned redrawing_count_differing(const Redrawing *redrawing, const Claims *claims);
