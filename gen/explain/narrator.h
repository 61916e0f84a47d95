/* The narrator walks a replay and says what each step did, in C terms and with this run's values.
 * The names come from an instruction's meaning; every value is read from the replay. */
#pragma once

#include "analysis/replay.h"
#include "meaning/meaning.h"
#include "wording/words.h"

typedef struct Narrator Narrator;

/* All of it lasts until the next step is told. */
typedef struct {
    const Record *record;
    const Meaning *meaning;
    const Call *call;                    /* the one that ran the step, or NULL */
    const char *text;                    /* prose */
    const char *brief;                   /* a few plain words for the program counter's row */
    GPtrArray *notes;                    /* prose on ideas that no earlier step has met */
    bool transferred;                    /* control went elsewhere than to the next instruction */
    const char *remarks[REGISTER_LIMIT]; /* plain words for the rows of the registers it concerns */
} Telling;

Narrator *narrator_new(const Analysis *analysis, Meanings *meanings);
void narrator_free(Narrator *narrator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Narrator, narrator_free)

/* Moves to just after the step before `step`. Steps are told in rising order. */
void narrator_approach(Narrator *narrator, StepNumber step);

/* Carries out the step that was approached, and tells it. */
const Telling *narrator_tell(Narrator *narrator, StepNumber step);

const Replay *narrator_replay(const Narrator *narrator);
