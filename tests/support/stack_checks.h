/* Looking at snapshots in tests, and the rules that every one of them keeps. */
#pragma once

#include "analysis/replay.h"
#include "pipeline/run.h"
#include "view/snapshot.h"

Snapshot *stack_now(const Run *run, const Replay *replay, StepNumber since);

/* The stack after a step. */
Snapshot *stack_after(const Run *run, StepNumber step);

/* A function's first call has ordinal 1. */
const Call *stack_call(const Run *run, const char *function, unsigned ordinal);

/* The innermost row with this name, in a frame or in the panel. It must be there. */
const Slot *stack_slot(const Snapshot *snapshot, const char *name);

/* The last row with this role, or NULL. */
const Slot *stack_slot_of_role(const Snapshot *snapshot, Role role);

/* Every label, highest first and then the panel's, with `|` around each. */
char *stack_labels(const Snapshot *snapshot);

/* `labels` is one label, or several in a row with `|` between them. */
void stack_assert_shows(const Snapshot *snapshot, const char *labels);

/* The rows tile the stack down to the stack pointer, and each offset gives its row's address. */
void stack_assert_sound(const Run *run, const Replay *replay, const Snapshot *snapshot);

/* The same at every step, or at about `most` of them. */
void stack_assert_always_sound(const Run *run, unsigned most);

/* Prints the hazards that a run raised, and gives their number. */
unsigned stack_report_hazards(const Run *run, const char *context);
