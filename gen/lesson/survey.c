/* The survey: memories from all over the run, whichever steps are shown. Pictures are laid out from
 * them, so that a region with one step puts things where the whole page does. */
#include "analysis/replay.h"
#include "base/arrays.h"
#include "lesson/writer.h"
#include "plan/source_steps.h"

#define EVEN_MOMENTS 32U
#define SURVEYED_BLOCKS 16U

/* Evenly through the run; where the stack is deepest; and where a block is made or about to go. */
static GArray *choose_steps(const Analysis *analysis) {
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(StepNumber));
    const GArray *blocks = analysis->tables->blocks;
    const Call *deepest = NULL;
    for (uint64_t i = 1; i <= EVEN_MOMENTS; i++)
        g_array_append_vals(steps, &(StepNumber){analysis->trace->step_count * i / EVEN_MOMENTS},
                            1);
    FOR_EACH_IN (const Call, call, analysis->calls)
        deepest = !deepest || call->depth > deepest->depth ? call : deepest;
    if (deepest)
        g_array_append_vals(steps, (StepNumber[]){deepest->ready, deepest->leave}, 2);
    unsigned count = MIN(blocks->len, SURVEYED_BLOCKS);
    for (uint64_t i = 0; i < count; i++) {
        const HeapBlock *block =
            &g_array_index(blocks, HeapBlock, i * (blocks->len - 1) / MAX(count - 1, 1));
        g_array_append_vals(steps, (StepNumber[]){block->allocated, block->freed}, 2);
    }
    g_array_sort(steps, compare_steps);
    return steps;
}

static void moment_clear(void *moment) {
    memory_free(((TimedMemory *)moment)->memory);
}

void lesson_write_survey(LessonWriter *writer) {
    GArray *survey = writer->lesson->survey = g_array_new(FALSE, FALSE, sizeof(TimedMemory));
    g_array_set_clear_func(survey, moment_clear);
    if (writer->inputs->lesson->worksheet)
        return;
    g_autoptr(GArray) steps = choose_steps(writer->analysis);
    g_autoptr(Replay) replay = replay_new(writer->analysis);
    StepNumber done = 0;
    FOR_EACH_IN (const StepNumber, step, steps) {
        const SourceStep *holder = *step ? source_step_holding(writer->route, *step) : NULL;
        if (!holder || holder->shown <= done)
            continue;
        done = holder->shown;
        replay_seek(replay, done);
        replay_apply(replay);
        MemoryRequest request = {holder->first, MEMORY_ALL, .hex = writer->inputs->view->hex};
        Memory *memory = memory_read(replay, request);
        directions_apply(writer->directions, memory);
        g_array_append_vals(survey, &(TimedMemory){memory, done}, 1);
    }
}
