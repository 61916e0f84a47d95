#include "lesson/stacks.h"

#include "base/error.h"
#include "base/limits.h"

#define MOST_STEPS_PER_BEAT 20 /* with more, the second analysis costs what the thread saves */

struct Stacks {
    const Analysis *analysis;
    const GArray *beats;
    GThread *thread; /* NULL if they are taken as they are offered */
    Snapshot **snapshots;
    unsigned taken;
    uint64_t rows;
};

/* A frame that the last snapshot shares takes no more memory, until a worksheet copies it. */
static uint64_t count_new_rows(const Stacks *stacks, const Snapshot *snapshot) {
    bool shares = stacks->taken > 0 && !stacks->analysis->options->lesson.worksheet;
    const GPtrArray *earlier = shares ? stacks->snapshots[stacks->taken - 1]->frames : NULL;
    uint64_t count = 0;
    for (unsigned i = 0; i < snapshot->frames->len; i++) {
        const FrameView *frame = snapshot->frames->pdata[i];
        if (!earlier || i >= earlier->len || earlier->pdata[i] != frame)
            count += frame->slots->len;
    }
    for (unsigned i = 0; i < snapshot->panel->len; i++)
        count += ((const PanelObject *)snapshot->panel->pdata[i])->slots->len;
    return count;
}

static void take_next(Stacks *stacks, const Replay *replay) {
    if (stacks->rows > LIMIT_PAGE_ROWS)
        return;
    Snapshot *snapshot =
        replay_snapshot(replay, g_array_index(stacks->beats, Beat, stacks->taken).first);
    stacks->rows += count_new_rows(stacks, snapshot);
    stacks->snapshots[stacks->taken++] = snapshot;
}

/* A replay notes what it learns in its analysis, so two threads cannot share one. */
static void *take_all(void *data) {
    Stacks *stacks = data;
    const Analysis *first = stacks->analysis;
    g_autoptr(Analysis) own = analysis_new(first->trace, first->options, first->templates);
    g_autoptr(Replay) replay = replay_new(own);
    for (unsigned i = 0; i < stacks->beats->len; i++) {
        replay_seek(replay, g_array_index(stacks->beats, Beat, i).last);
        replay_apply(replay);
        take_next(stacks, replay);
    }
    return NULL;
}

Stacks *stacks_begin(const Analysis *analysis, const GArray *beats) {
    Stacks *stacks = g_new(Stacks, 1);
    *stacks = (Stacks){analysis, beats, .snapshots = g_new0(Snapshot *, beats->len)};
    if (beats->len >= LONG_STORY && g_get_num_processors() > 1 &&
        analysis->trace->step_count / beats->len <= MOST_STEPS_PER_BEAT)
        stacks->thread = g_thread_try_new("stacks", take_all, stacks, NULL);
    return stacks;
}

void stacks_offer(Stacks *stacks, const Replay *replay) {
    if (!stacks->thread)
        take_next(stacks, replay);
}

bool stacks_finish(Stacks *stacks, GPtrArray *scenes, GError **error) {
    if (stacks->thread)
        g_thread_join(stacks->thread);
    for (unsigned i = 0; i < stacks->taken; i++)
        ((Scene *)scenes->pdata[i])->stack = stacks->snapshots[i];
    bool fits = stacks->rows <= LIMIT_PAGE_ROWS;
    g_free(stacks->snapshots);
    g_free(stacks);
    return fits || error_set(error,
                             "the steps shown are past the limit of %d million rows of memory; "
                             "choose fewer steps with --steps",
                             LIMIT_PAGE_ROWS / 1000000);
}
