#include "story/path.h"

#include "story/group.h"
#include "trace/cursor.h"

Path *path_new(const Analysis *analysis) {
    const Trace *trace = analysis->trace;
    Path *path = g_new0(Path, 1);
    path->analysis = analysis;
    path->count = trace->step_count;
    path->steps = g_new0(PathStep, path->count + 2);
    path->instructions = g_new0(const Instruction *, trace->instruction_count + 1);
    g_autoptr(Cursor) cursor = cursor_new(trace);
    bool entered = false;
    for (const Record *record; (record = cursor_peek(cursor)); cursor_skip(cursor)) {
        if (record->kind != RECORD_ENTRY) {
            path->instructions[record->instruction->index] = record->instruction;
            path->steps[record->step] = (PathStep){
                .instruction = record->instruction->index,
                .entered = entered,
                .leaves = record->kind != RECORD_INSTRUCTION,
                .comes_back = record->kind == RECORD_LIBRARY_RETURN,
            };
        }
        entered = record->kind == RECORD_ENTRY;
    }
    group_steps(path, analysis->options->group);
    return path;
}

void path_free(Path *path) {
    g_clear_pointer(&path->group_starts, g_array_unref);
    g_free(path->instructions);
    g_free(path->steps);
    g_free(path);
}

unsigned path_heading_count(const Path *path) {
    return path->group_starts ? path->group_starts->len : path->count;
}

StepNumber path_group_start(const Path *path, StepNumber step) {
    while (path->steps[step].joins)
        step--;
    return step;
}

StepNumber path_group_end(const Path *path, StepNumber step) {
    while (path->steps[step + 1].joins)
        step++;
    return step;
}

static int compare_steps(const void *left, const void *right) {
    StepNumber a = *(const StepNumber *)left, b = *(const StepNumber *)right;
    return (a > b) - (a < b);
}

unsigned path_heading_of(const Path *path, StepNumber step) {
    if (!path->group_starts)
        return step;
    StepNumber start = path_group_start(path, step);
    unsigned index = 0;
    g_array_binary_search(path->group_starts, &start, compare_steps, &index);
    return index + 1;
}

StepNumber path_heading_start(const Path *path, unsigned heading) {
    return path->group_starts ? g_array_index(path->group_starts, StepNumber, heading - 1)
                              : heading;
}

void call_walk_init(CallWalk *walk, const Analysis *analysis) {
    *walk =
        (CallWalk){.calls = analysis->calls, .stack = g_new(uint32_t, analysis->calls->len + 1)};
}

void call_walk_clear(CallWalk *walk) {
    g_free(walk->stack);
}

/* The last step before the next call's first instruction. */
static StepNumber before_next_call(const CallWalk *walk) {
    if (walk->begun == walk->calls->len)
        return UINT32_MAX;
    const Call *call = &g_array_index(walk->calls, Call, walk->begun);
    return call->enter - call->from_outside;
}

static StepNumber end_of_running_call(const CallWalk *walk) {
    StepNumber leave =
        walk->depth ? g_array_index(walk->calls, Call, walk->stack[walk->depth - 1]).leave : 0;
    return leave ? leave : UINT32_MAX;
}

uint32_t call_walk_advance(CallWalk *walk, StepNumber step) {
    uint32_t survivors = walk->depth;
    while (step > walk->quiet) {
        StepNumber ends = end_of_running_call(walk), begins = before_next_call(walk);
        walk->quiet = MIN(ends, begins);
        if (step > ends && ends <= begins) {
            walk->depth--;
            survivors = MIN(survivors, walk->depth);
        } else if (step > begins) {
            walk->stack[walk->depth++] = walk->begun++;
        }
    }
    return survivors;
}
