/* One diagram held to one state of a timeline. Its rows are matched with addresses (match.c), and
 * then each claim is right, wrong, or left unjudged (judge.c, values.c). */
#pragma once

#include "audit/check/misplaced.h"
#include "audit/run/follow.h"

/* What a page shows as the program counter. */
typedef enum { PC_ANY, PC_THIS_OR_TARGET, PC_THIS, PC_NEXT } PcRule;

typedef struct {
    unsigned right, wrong, wrong_values;
    unsigned misplaced, swapped; /* rows that are wrong for good; those in the place of another */
    unsigned telling; /* weighs the right ones that another program would not get right too */
    unsigned linked;  /* return addresses and saved frame pointers that are where they are drawn */
    unsigned early;   /* values for bytes that are not set yet, and will be set to others */
    unsigned absent;  /* variables that are not there now, and early values that may be leftovers */
    unsigned foreign; /* variables with a value that the program does not have */
    unsigned learned; /* claims that only filled in the start state */
} FitTally;

typedef struct {
    uint64_t address;            /* in the run; 0 if the row was not found */
    const RowPosition *position; /* that led there; NULL if its order among the rows did */
    const KnownSlot *elsewhere;  /* of one that was not found: a slot that it is, out of order */
} RowMatch;

/* A diagram laid over a state. */
typedef struct {
    const Timeline *timeline;
    const RunState *state;
    const RowLayout *layout;
    bool has_shift;
    uint64_t shift; /* what the page adds to the run's stack addresses */
    PcRule pc_rule;
    FitTally tally;

    Report *report;    /* if not NULL, gets the findings */
    const char *when;  /* for them: "after `push rbp`" */
    StartState *start; /* if not NULL, gets what the diagram says of the unknowns */
    bool is_start;     /* the diagram shows how things stand before the first step */

    RowMatch *matches; /* one for each row, while it is judged */
} Overlay;

/* The shifts that some claim of the diagram asks for, the likeliest first. Gives how many. */
#define MOST_SHIFTS 4
unsigned overlay_shifts(const Overlay *overlay, uint64_t *shifts);

void overlay_match(Overlay *overlay);
bool overlay_has_row_at(const Overlay *overlay, uint64_t address);

void overlay_judge(Overlay *overlay);

/* Counts a claim. True if it is wrong and a finding is wanted. */
bool overlay_claim(Overlay *overlay, bool holds, unsigned telling);

static inline KnownValue overlay_pointer(const Overlay *overlay, PositionBase base) {
    const Arch *arch = overlay->timeline->arch;
    return overlay->state->registers[base == BASE_STACK ? arch->sp : arch->fp];
}

typedef enum { VERDICT_UNKNOWN, VERDICT_RIGHT, VERDICT_WRONG } ValueVerdict;

/* `slot` is the one that the value is said to be, or to begin in. */
ValueVerdict value_verdict(const Overlay *overlay, const WrittenValue *value, const KnownSlot *slot,
                           uint64_t address);
void judge_value(Overlay *overlay, const ClaimedRow *row, const KnownSlot *slot, uint64_t address);
void judge_registers(Overlay *overlay);

/* What a diagram says of a value that only the page knows. */
KnownValue value_learned(const Overlay *overlay, const WrittenValue *value);
