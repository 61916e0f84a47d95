/* The narrator walks a replay and says what each step did, in C terms and with this run's values.
 * The names come from an instruction's meaning; every value is read from the replay. */
#pragma once

#include "analysis/replay.h"
#include "explain/statement.h"
#include "meaning/meaning.h"

typedef struct Narrator Narrator;

/* All of it lasts until the narrator next moves. */
typedef struct {
    const Record *record;
    const Call *call; /* the one that ran the step, or NULL */
    bool transferred; /* control went elsewhere than to the next instruction */
    const Statement *sentences;
    GPtrArray *notes; /* Statement: on ideas that no earlier step has met */

    /* A few plain words for the program counter's row, and for the other registers concerned. */
    const Statement *brief;
    const Statement *remarks[REGISTER_LIMIT];
} Telling;

/* With `hex`, integers are to be shown in hexadecimal. */
Narrator *narrator_new(const Analysis *analysis, Meanings *meanings, bool hex);
void narrator_free(Narrator *narrator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Narrator, narrator_free)

/* Moves to just after the step before `step`. Steps are told in rising order. */
void narrator_approach(Narrator *narrator, StepNumber step);

/* Carries out the step that was approached, and tells it. */
const Telling *narrator_tell(Narrator *narrator, StepNumber step);

const Replay *narrator_replay(const Narrator *narrator);
