/* The checks that need no program. Each takes a report that holds one diagram's findings, and says
 * nothing more about a line that is already blamed. */
#pragma once

#include "audit/report/report.h"
#include "compile/compile.h"

/* A row and where it is drawn: its address or, in a diagram that has none, its offset. */
typedef struct {
    const ClaimedRow *row;
    int64_t position;
    bool has_position;
} OrderedRow;

/* A diagram's rows, highest first as far as can be told. */
typedef struct {
    const ClaimedDiagram *diagram;
    OrderedRow *rungs;
    unsigned count;
    bool by_address;
    Register base;        /* what positions count from, if they are offsets */
    int direction;        /* as drawn: -1 if positions fall down the page, 1 if they rise, else 0 */
    bool restarts;        /* the offsets belong to several frames, so they cannot be compared */
    unsigned return_rows; /* with a position */
} OrderedRows;

OrderedRows ordered_rows_new(const ClaimedDiagram *diagram);
void ordered_rows_clear(OrderedRows *ordered);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OrderedRows, ordered_rows_clear)

/* The nearest rung with a position, above (-1) or below (1); NULL if there is none. */
const OrderedRow *ordered_rows_neighbour(const OrderedRows *ordered, const OrderedRow *rung,
                                         int way);

/* "0x7ffd0000", "rbp-0x4" or "-0x4". */
char *ordered_rows_spell(const OrderedRows *ordered, int64_t position);

/* Whether a marker is right for a register that holds `position`. */
bool marker_fits(const OrderedRows *ordered, const ClaimedPointer *marker, int64_t position);

/* A row whose address is not `base` plus its offset. `by_offset` says that the offset is wrong. */
void report_misplaced(Report *report, const OrderedRows *ordered, const OrderedRow *rung,
                      const Offset *offset, int64_t base, bool by_offset);

/* Addresses against offsets, and markers against registers. */
void check_pointers(const OrderedRows *ordered, Report *report);

/* Padding that is drawn where a misplaced row belongs is part of the same mistake. */
void check_displaced_filler(const OrderedRows *ordered, Report *report);

/* The order and sizes of rows and, unless a run has settled what each row is, the return address
 * against the saved frame pointer. */
void check_shape(const OrderedRows *ordered, bool roles_are_checked, Report *report);

/* Where a page has the stack pointer as `main` begins. */
typedef struct {
    const ClaimedDiagram *diagram; /* NULL if it is not known */
    const PageLine *line;
    uint64_t pointer;
} MainEntry;

/* `entry` comes from a run if there was one. `library_calls` is the set of Diagrams which that run
 * showed to be calls into a library. */
void check_alignment(const Claims *claims, MainEntry entry, GHashTable *library_calls,
                     Report *report);

/* `program` is the listing, assembled. */
void check_lengths(const Listing *listing, const Program *program, Report *report);
