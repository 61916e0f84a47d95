/* A replay walks the trace again with its shadow state (frames, who wrote each byte, which bits are
 * defined, which object a pointer came from) and answers questions about where it stands. */
#pragma once

#include "analysis/analysis.h"
#include "analysis/shadow/shadow.h"
#include "trace/cursor.h"

typedef struct Replay Replay;

Replay *replay_new(const Analysis *analysis);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

/* Moves to just before `step`, past any entry that leads to it, and gives its record. The
 * record stays valid until the next seek. */
const Record *replay_seek(Replay *replay, StepNumber step);

/* Carries out that step. */
void replay_apply(Replay *replay);

/* The detail of the entry that led straight to that step, or NULL. */
const RecordDetail *replay_entry(const Replay *replay);

/* These last until the next seek. */
const Shadow *replay_shadow(const Replay *replay);
const Cursor *replay_cursor(const Replay *replay);

/* The running call (`up` = 0) or one of its callers in the example; NULL past the outermost. */
const Call *replay_call(const Replay *replay, unsigned up);

typedef struct {
    bool is_set;     /* false where a page shows a dash */
    bool is_defined; /* false if the bytes last written hold uninitialized bits */
    bool is_pointer; /* it is known to come from an address */
    bool is_callers; /* it still holds what it held when the running call began */
    uint8_t size;    /* how many of its low bytes have been given a value */
    StepNumber step;
    const Instruction *writer; /* a call for a library's result; NULL if set on entry */
} RegisterState;

RegisterState replay_register(const Replay *replay, Register reg);
