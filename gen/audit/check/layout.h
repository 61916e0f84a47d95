/* A layout: one way to take a diagram, with its rows from the highest address down. A drawing may
 * leave open which end is up, which row a border's label is for, and whether `+10` is decimal. */
#pragma once

#include "audit/report/report.h"

typedef struct {
    const ClaimedDiagram *diagram;
    GArray *rows;            /* ClaimedRow. A border stays only if no row can take its label */
    bool is_directed;        /* the page shows which end is up */
    bool is_surely_directed; /* and not only by where it puts its locals */
    bool defies_words;       /* its rows run against the direction that it states */
    unsigned running_frame;  /* see ClaimedRow.frame */
    unsigned frame_count;
} RowLayout;

/* The RowLayouts under which the diagram contradicts itself least, the likeliest first. */
GPtrArray *layouts_of(const Claims *claims, const ClaimedDiagram *diagram);

static inline const ClaimedRow *layout_row(const RowLayout *layout, unsigned index) {
    return &g_array_index(layout->rows, ClaimedRow, index);
}

/* How far `high` is above `low`, if both count from one base. Gives the position of `high`. */
const RowPosition *rows_distance(const ClaimedRow *high, const ClaimedRow *low, int64_t *distance);

/* "rbp", as far as the page says. */
const char *base_name(const ClaimedDiagram *diagram, PositionBase base);

/* "0x7ffd0000", "rbp-0x4" or "-0x4". */
char *position_spell(const ClaimedDiagram *diagram, PositionBase base, int64_t value);
