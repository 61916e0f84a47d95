/* The analysis: what one streaming pass over every step finds. Steps are chosen from it, and only
 * the chosen ones are then looked at in detail, through a replay. */
#pragma once

#include "trace/trace.h"
#include "wording/templates.h"

#define NO_CALL UINT32_MAX

/* One activation of one of the example's functions. */
typedef struct {
    const Function *function;
    uint64_t cfa;     /* the stack pointer as it was before the call */
    uint32_t parent;  /* index of the nearest example caller, or NO_CALL */
    uint32_t ordinal; /* 1 for the function's first call */
    uint32_t depth;   /* 1 for the outermost */
    StepNumber enter; /* the call or tail jump; for an entry from outside, its first step */
    StepNumber ready; /* the end of the prologue, with the arguments stored */
    StepNumber leave; /* the return, or the step that ended it otherwise; 0 if it never ended */
    bool from_outside;
} Call;

typedef enum {
    EVENT_UNINITIALIZED_READ,
    EVENT_OUT_OF_BOUNDS_WRITE,
    EVENT_RETURN_ADDRESS_OVERWRITTEN,
    EVENT_CANARY_OVERWRITTEN,
    EVENT_DANGLING_POINTER,
    EVENT_MISALIGNED_CALL,
    EVENT_CALLEE_SAVED_CLOBBERED,
    EVENT_TAIL_CALL, /* the only one that is no hazard */
    EVENT_STACK_OVERFLOW,
    EVENT_KIND_COUNT,
} EventKind;

typedef struct {
    EventKind kind;
    StepNumber step;
    char *text; /* one CommonMark sentence with its cause and its victim */
} Event;

typedef struct {
    const Image *image;
    const Trace *trace;
    const Options *options;
    const Templates *templates;

    GArray *calls;  /* Call, in the order they began */
    GArray *events; /* Event, by step. Only the first few of a kind at one instruction are kept */
    uint64_t event_counts[EVENT_KIND_COUNT];
    uint32_t *run_counts;     /* by Instruction.index */
    RegisterSet used;         /* what the example's instructions read or write */
    RegisterSet used_in_full; /* at full width */
    StepNumber deepest_step;  /* the first step with the most stack in use, red zone included */
    uint64_t deepest_bytes;
    uint32_t deepest_frames;
    uint64_t *frame_sizes; /* by Function.index: its largest frame, return address included */
    struct AnalysisTables *tables; /* what a replay needs to know ahead of time */
} Analysis;

Analysis *analysis_new(const Trace *trace, const Options *options, const Templates *templates);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)

const char *event_kind_name(EventKind kind); /* "uninitialized-read" */
