/* The narrator of --level source. It watches the instructions of a step go by, and then says in C's
 * own terms what they read, called and changed. */
#pragma once

#include "analysis/replay.h"
#include "explain/statement.h"
#include "meaning/meaning.h"
#include "plan/source_steps.h"

typedef struct SourceNarrator SourceNarrator;

/* Statements go to `pool`. With `hex`, integers are to be shown in hexadecimal. */
SourceNarrator *source_narrator_new(const Route *route, Meanings *meanings, Pool *pool, bool hex);
void source_narrator_free(SourceNarrator *narrator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceNarrator, source_narrator_free)

typedef struct {
    const Statement *sentences;
    bool quotes_output; /* they hold all that the step printed */
} SourceTelling;

/* Leaves the replay after SourceStep.shown. */
SourceTelling source_narrator_tell(SourceNarrator *narrator, const SourceStep *step);

const Replay *source_narrator_replay(const SourceNarrator *narrator);
