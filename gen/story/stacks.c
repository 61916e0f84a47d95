#include "story/stacks.h"

#include "stack/replay.h"

#define MOST_STEPS_PER_BEAT 20 /* with more, the second analysis costs what the thread saves */

struct Stacks {
    const Analysis *analysis;
    const GArray *beats;
    Snapshot **snapshots;
    GThread *thread;
};

/* A replay notes what it learns in its analysis, so two threads cannot share one. */
static void *take_snapshots(void *data) {
    Stacks *stacks = data;
    const Analysis *first = stacks->analysis;
    g_autoptr(Analysis) own = analysis_new(first->trace, first->options, first->templates);
    g_autoptr(Replay) replay = replay_new(own);
    for (unsigned i = 0; i < stacks->beats->len; i++) {
        const Beat *beat = &g_array_index(stacks->beats, Beat, i);
        replay_seek(replay, beat->last);
        replay_apply(replay);
        stacks->snapshots[i] = replay_snapshot(replay, beat->first);
    }
    return NULL;
}

static void stacks_free(Stacks *stacks) {
    g_free(stacks->snapshots);
    g_free(stacks);
}

Stacks *stacks_begin(const Analysis *analysis, const GArray *beats) {
    if (beats->len < LONG_STORY || g_get_num_processors() < 2 ||
        analysis->trace->step_count / beats->len > MOST_STEPS_PER_BEAT)
        return NULL;
    Stacks *stacks = g_new(Stacks, 1);
    *stacks = (Stacks){analysis, beats, g_new(Snapshot *, beats->len), NULL};
    stacks->thread = g_thread_try_new("stacks", take_snapshots, stacks, NULL);
    if (!stacks->thread)
        g_clear_pointer(&stacks, stacks_free);
    return stacks;
}

void stacks_finish(Stacks *stacks, GPtrArray *scenes) {
    g_thread_join(stacks->thread);
    for (unsigned i = 0; i < scenes->len; i++)
        ((Scene *)scenes->pdata[i])->stack = stacks->snapshots[i];
    stacks_free(stacks);
}
