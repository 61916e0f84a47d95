/* The checks that need no program. Each takes a report that holds one diagram's findings, and
 * leaves out of account any line that is already blamed. */
#pragma once

#include "audit/check/layout.h"
#include "compile/compile.h"

/* That each line of a dump starts where the one before ends. */
void check_dumps(const RowLayout *layout, Report *report);

/* Runs the next two, and checks the order and sizes of rows, and that one address has one value. */
void check_layout(const Claims *claims, const RowLayout *layout, Report *report);

/* Addresses against offsets, and markers against registers. */
void check_bases(const RowLayout *layout, Report *report);

/* What the calling convention fixes, whichever compiler made the frame. */
void check_convention(const Claims *claims, const RowLayout *layout, Report *report);

/* A row whose `position` is not `offset` more than `base`, which is counted like the position. */
void report_misplaced(Report *report, const RowLayout *layout, const ClaimedRow *row,
                      const RowPosition *position, const RowPosition *offset, int64_t base);

/* A diagram of a call. `main_entry` is where its page has the stack pointer as `main` begins, or 0
 * if no run tells. */
void check_alignment(const RowLayout *layout, bool to_library, uint64_t main_entry, Report *report);

/* `program` is the listing, assembled. False if its addresses are only illustrative. */
bool check_lengths(const Listing *listing, const Program *program, Report *report);
