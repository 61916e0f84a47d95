/* What a lesson keeps of its build and its run: all that a diagram, a comparison or JSON needs
 * besides the scenes. Its strings are plain text. */
#pragma once

#include "trace/trace.h"

typedef struct {
    const char *function;
    uint64_t bytes; /* of its largest frame */
    bool was_called;
} FrameSize;

typedef struct {
    const char *arch;
    const char *compiler, *flags; /* NULL if stackstep did not compile it */
    const char *producer;         /* the compiler that the debug information names, or NULL */
    unsigned word;                /* in bytes */
    const char *register_names[REGISTER_LIMIT];
    const char *sp_name, *fp_name; /* as drawn */
    Range stack;

    StepNumber step_count;
    uint64_t deepest_bytes;
    GArray *frames;           /* FrameSize, for each function */
    const GString *out, *err; /* what reached the terminal */
    const char *signal;       /* the name of the one that ended it, or NULL */
    const char *cut_short;    /* prose: why it was, or NULL */
    int status;               /* if it exited */
} RunFacts;
