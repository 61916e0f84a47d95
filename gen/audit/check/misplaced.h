/* How findings speak of places. */
#pragma once

#include "audit/check/layout.h"

typedef struct {
    char text[32];
} Spelled;

/* "0x7ffd0000", "rbp-0x4", "rbp" or "-0x4". */
Spelled position_spell(const RowLayout *layout, PositionBase base, int64_t value);

/* The same for where a row is drawn. */
Spelled row_place(const RowLayout *layout, const ClaimedRow *row);

/* The finding, with its fix, that a row's position or marker should have the value `truth`. */
Finding *report_misplaced(Report *report, const RowLayout *layout, const ClaimedRow *row,
                          const RowPosition *position, int64_t truth, const char *reason);

/* The finding that a row's offset does not lead to its address, since it counts from `base`. */
Finding *report_offset_elsewhere(Report *report, const RowLayout *layout, const ClaimedRow *row,
                                 const RowPosition *offset, int64_t base);

void finding_move(Finding *finding, const RowLayout *layout, const RowPosition *position,
                  int64_t truth);
