/* The path: which instruction each step ran, and nothing else. Planning goes over a run several
 * times and from any step, which a cursor cannot, so it reads the trace once into this. */
#pragma once

#include "stack/analysis.h"

typedef struct {
    uint32_t instruction : 28; /* Instruction.index */
    uint32_t entered : 1;      /* control came from outside the example */
    uint32_t leaves : 1;       /* it is a library call, or the end of one */
    uint32_t comes_back : 1;   /* it is the end of a library call that called back */
    uint32_t joins : 1;        /* it shares a heading with the step before it */
} PathStep;

typedef struct {
    const Analysis *analysis;
    StepNumber count;
    PathStep *steps;                  /* by step number */
    const Instruction **instructions; /* by index; NULL for one that never ran */
    GArray *group_starts;             /* StepNumber; NULL if steps are not grouped */
} Path;

/* Grouped as the options say. */
Path *path_new(const Analysis *analysis);
void path_free(Path *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Path, path_free)

static inline const Instruction *path_instruction(const Path *path, StepNumber step) {
    return path->instructions[path->steps[step].instruction];
}

/* Headings are numbered from 1. Each stands for one step, or for a group. */
unsigned path_heading_count(const Path *path);
unsigned path_heading_of(const Path *path, StepNumber step);
StepNumber path_heading_start(const Path *path, unsigned heading);
StepNumber path_group_start(const Path *path, StepNumber step);
StepNumber path_group_end(const Path *path, StepNumber step);

/* Whether the step follows a jump or a branch to an earlier address, as each new pass of a loop. */
static inline bool path_jumps_back_to(const Path *path, StepNumber step) {
    if (step < 2 || path->steps[step].entered || path->steps[step - 1].leaves)
        return false;
    const Instruction *jump = path_instruction(path, step - 1);
    return (jump->operation == OP_JUMP || jump->operation == OP_BRANCH) &&
           path_instruction(path, step)->address <= jump->address;
}

/* Follows which calls are running as the steps go by. A call runs from its first instruction to its
 * last: the instruction that makes it belongs to the caller. */
typedef struct {
    const GArray *calls;
    uint32_t begun;   /* how many calls have begun */
    uint32_t depth;   /* how many are running */
    uint32_t *stack;  /* their indexes */
    StepNumber quiet; /* nothing begins or ends up to this step */
} CallWalk;

void call_walk_init(CallWalk *walk, const Analysis *analysis);
void call_walk_clear(CallWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallWalk, call_walk_clear)

/* Moves forward to `step`. Returns how many of the calls that were running still are. */
uint32_t call_walk_advance(CallWalk *walk, StepNumber step);
