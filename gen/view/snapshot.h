/* A snapshot: the stack at one step, as labeled rows. It is plain data, whose strings are printable
 * text without markup. Snapshots of one replay share the frames that did not change. */
#pragma once

#include <glib.h>

#include "base/pool.h"
#include "inspect/role.h"
#include "trace/trace.h"

#define SLOT_BYTES 16

typedef struct {
    uint64_t address, size;
    Role role;
    const char *name;   /* "x", "s.n", "a[2]", a saved register's; NULL if it has none */
    const char *value;  /* "5", "&x", "0x40103f"; NULL until written */
    const char *label;  /* as drawn: "x=5", "sum", "ret: 0x40103f", "main's rbp", "padding" */
    const char *offset; /* "rbp-0x4", true of the frame's own register; NULL if the row has none */

    uint64_t array;    /* the address of the outermost array that it is part of, or 0 */
    uint64_t folded;   /* for ROLE_FOLDED, how many elements */
    uint64_t target;   /* the stack or panel address that its value points to, or 0 */
    StepNumber writer; /* the step that last wrote it, or 0 */

    bool changed;  /* by the steps being shown */
    bool accessed; /* read or written by them */
    bool
        relevant; /* the running call has touched it or points to it: it stays when a frame folds */
    bool red_zone; /* live, though below the stack pointer */
    bool stale;    /* popped or freed */
    bool damaged;  /* overwritten by a write that was meant for something else */

    uint8_t bytes[SLOT_BYTES]; /* its first bytes, in memory order */
    uint16_t bytes_known;      /* bit i is set if bytes[i] was written and may be shown */
} Slot;

/* A variable with no slot. */
typedef struct {
    const char *name;
    const char *value; /* NULL if it is unknown */
    const char *place; /* "ebx"; if NULL, it is computed if it has a value, else optimized out */
} LooseVariable;

typedef enum {
    FRAME_LIVE,
    FRAME_LIBRARY,
    FRAME_STALE,  /* popped rows, below everything live */
    FRAME_FOLDED, /* stands for `folded` frames in the middle, past FOLD_FRAMES */
} FrameKind;

typedef struct {
    FrameKind kind;
    const char *function;
    const char *title;  /* "main"; "fact(n=2)" where a function has more than one frame */
    GPtrArray *inlined; /* names of the inlined calls that it is now inside, outermost first;
                           NULL if there are none */
    uint64_t folded;
    uint64_t frame_pointer; /* where its frame pointer points, or 0 if it has set none */
    GArray *slots;          /* Slot, highest address first */
    GArray *loose;          /* LooseVariable, of those in scope; NULL if there are none */
    Pool *strings;
} FrameView;

/* A global, a static or a heap block that the run has touched. */
typedef struct {
    const char *title; /* "counter", "heap#1 (24 bytes)" */
    bool is_heap;      /* its addresses depend on the C library, so a page does not print them */
    GArray *slots;
} PanelObject;

typedef struct {
    /* FrameView, outermost first. Their slots tile the stack with no gap and no overlap, but for
     * the span of a FRAME_FOLDED. */
    GPtrArray *frames;
    GPtrArray *panel; /* PanelObject */
    uint64_t stack_pointer;
    uint64_t frame_pointer; /* the register, while it serves as one; else 0 */
    Pool *strings;
} Snapshot;

void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* Gives it frames of its own, which may be edited. */
void snapshot_unshare(Snapshot *snapshot);
