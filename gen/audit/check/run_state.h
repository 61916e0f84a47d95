/* A run state: the truth at one step of a run, in the page's own addresses, and a diagram held to
 * it.
 */
#pragma once

#include "audit/check/checks.h"
#include "audit/check/unknown.h"
#include "inspect/inspector.h"
#include "pipeline/run.h"
#include "view/slot_text.h"

typedef struct {
    const Run *run;
    const Replay *replay;
    RowStyle style;
    Inspector inspector;
    const Memory *memory;
    const MemoryStack *stack; /* the running one */
    uint64_t shift;           /* what the page adds to the run's stack addresses */
    GHashTable *code; /* the page's address for an instruction's; NULL if they are the same */
    uint64_t pc;      /* what the page's convention makes the program counter; 0 if it cannot say */
    const char *pc_convention;
    uint64_t entry_frame_pointer; /* the caller's, which a page may choose freely */
    const Unknowns *unknowns;     /* may be NULL */
    RegisterSet unknown_registers;
    const char *when; /* "after `push rbp`" */
} RunState;

typedef enum { VERDICT_UNKNOWN, VERDICT_RIGHT, VERDICT_WRONG } FitScore;

void run_state_check(const RunState *state, const OrderedRows *ordered, Report *report);
void run_state_check_rows(const RunState *state, const OrderedRows *ordered, Report *report);

/* Whether `claim` is a way to write `size` bytes that hold `bits`. `typed` is their value as
 * their C type, or NULL. Words, and numbers that vary from run to run, are neither right nor wrong.
 */
FitScore value_judge(const RunState *state, const char *claim, uint64_t bits, unsigned size,
                     const Value *typed);

/* Whether a generated page would write it just so. The value may be NULL. */
bool value_is_spelled(const RunState *state, const Value *value, const char *claim);

/* The true value, written the way the claim is. */
char *value_spell(const RunState *state, const char *claim, uint64_t bits, unsigned size,
                  const Value *typed);

/* The slot that covers one of the run's addresses, or NULL. `frame` may be NULL. */
const MemorySlot *run_state_slot_at(const RunState *state, uint64_t address,
                                    const MemoryFrame **frame);

/* Whether the slot is the object `name`, or a part of it. */
bool slot_is_named(const RunState *state, const MemorySlot *slot, const char *name);

/* As a generated page has it. */
char *run_state_label(const RunState *state, const MemorySlot *slot);

uint64_t run_state_read(const RunState *state, uint64_t address, unsigned size);

static inline uint64_t run_state_register(const RunState *state, Register reg) {
    return (uint64_t)cursor_registers(replay_cursor(state->replay))[reg];
}
