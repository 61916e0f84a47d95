/* A timeline: the first steps of a run, in brief, among which hand-drawn diagrams are located. */
#pragma once

#include "audit/check/unknown.h"
#include "audit/read/claims.h"
#include "lesson/lesson.h"
#include "pipeline/shown_run.h"

typedef enum { SIDE_AFTER, SIDE_BEFORE, SIDE_COUNT } StepSide;

typedef struct {
    const Instruction *instruction;
    uint64_t next_pc;
    uint64_t sp[SIDE_COUNT], fp[SIDE_COUNT];
    RegisterSet unknown[SIDE_COUNT];
    bool is_library_call;
} TimelineStep;

/* How surely a diagram is tied to its steps. The weaker the tie, the better it must fit them. */
typedef enum { TIE_NONE, TIE_GUESS, TIE_MENTION, TIE_HEADING } Tie;

typedef struct {
    const ClaimedDiagram *diagram;
    Tie tie;
    GArray *steps; /* StepNumber: those that it may show, the likeliest first */
} Placement;

typedef struct {
    const ShownRun *shown;
    const Run *run; /* that one's */
    GArray *steps;  /* TimelineStep; [0] is unused */
    WrittenInstruction
        *spellings;     /* two for each instruction, one in each syntax, filled when first needed */
    Unknowns *unknowns; /* NULL unless the run is of a page's own code */
    bool is_pages_code; /* the page's code addresses are the run's */
} Timeline;

/* With `has_unknowns`, it ends where the path depends on the first function's arguments. */
Timeline *timeline_new(const ShownRun *shown, bool has_unknowns);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

static inline const TimelineStep *timeline_step(const Timeline *timeline, StepNumber number) {
    return &g_array_index(timeline->steps, TimelineStep, number);
}

/* The first step of the group that ends at `last`. */
StepNumber placement_first_step(const Placement *placement, StepNumber last);

/* A Placement for each ClaimedDiagram. With `may_guess`, one that names no step may show any. */
GArray *timeline_place(Timeline *timeline, const GPtrArray *diagrams, bool may_guess);

/* The same where stackstep drew the diagrams: each shows the scene whose number it has. */
GArray *timeline_place_scenes(Timeline *timeline, const GPtrArray *diagrams, const Lesson *lesson);
