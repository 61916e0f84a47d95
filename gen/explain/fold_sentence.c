/* What a fold hides, counted from the steps themselves: the loop that fills it, the calls that
 * begin in it, and the earlier calls that end in it. */
#include "base/text.h"
#include "plan/fold.h"
#include "wording/phrases.h"

#define MOST_FUNCTIONS_NAMED 2

/* One call's passes of the loop that starts at some instruction, within the current fold. */
typedef struct {
    StepNumber arrival; /* the latest backward jump to it; stale if before the fold */
    uint32_t call, depth;
    uint32_t passes, steps; /* of whole passes only */
    const Instruction *head, *jump;
} Loop;

typedef struct {
    const Function *function;
    uint32_t count;
    bool is_new;
} FoldedCallee;

typedef struct {
    StepNumber first, last;
    Loop loop;                 /* the one that covers the most steps */
    uint32_t first_call;       /* the calls that begin in the fold start here */
    uint32_t ended;            /* earlier calls that end in it */
    uint32_t steps_of_earlier; /* steps that earlier calls run themselves */
} Fold;

struct FoldDescriber {
    const Route *route;
    const Templates *templates;
    CallWalk walk;
    Loop *loops; /* by instruction */
};

FoldDescriber *fold_describer_new(const Route *route) {
    FoldDescriber *describer = g_new0(FoldDescriber, 1);
    describer->route = route;
    describer->templates = route->analysis->templates;
    describer->loops = g_new0(Loop, route->analysis->trace->instruction_count + 1);
    call_walk_init(&describer->walk, route->analysis);
    return describer;
}

void fold_describer_free(FoldDescriber *describer) {
    call_walk_clear(&describer->walk);
    g_free(describer->loops);
    g_free(describer);
}

static void note_arrival(FoldDescriber *describer, Fold *fold, StepNumber step) {
    const CallWalk *walk = &describer->walk;
    Loop *loop = &describer->loops[describer->route->steps[step].instruction];
    const Instruction *jump = route_instruction(describer->route, step - 1);
    bool is_running = loop->arrival >= fold->first && loop->depth <= walk->depth &&
                      walk->stack[loop->depth - 1] == loop->call;
    if (!is_running) {
        *loop = (Loop){.arrival = step,
                       .call = walk->stack[walk->depth - 1],
                       .depth = walk->depth,
                       .head = route_instruction(describer->route, step),
                       .jump = jump};
    } else if (loop->depth == walk->depth) {
        loop->passes++;
        loop->steps += step - loop->arrival;
        loop->arrival = step;
        loop->jump = jump->address > loop->jump->address ? jump : loop->jump;
        const Loop *best = &fold->loop;
        bool encloses = best->passes && best->call == loop->call &&
                        loop->head->address <= best->head->address &&
                        loop->jump->address >= best->jump->address;
        bool is_enclosed = best->passes && best->call == loop->call && !encloses &&
                           loop->head->address >= best->head->address &&
                           loop->jump->address <= best->jump->address;
        if (encloses || (!is_enclosed && loop->steps > best->steps))
            fold->loop = *loop;
    }
}

static void survey(FoldDescriber *describer, Fold *fold) {
    CallWalk *walk = &describer->walk;
    call_walk_advance(walk, fold->first - 1);
    uint32_t earlier = walk->depth;
    fold->first_call = walk->begun;
    for (StepNumber step = fold->first; step <= fold->last; step++) {
        if (step > walk->quiet) {
            uint32_t survivors = call_walk_advance(walk, step);
            /* Those found to be over at the first step had their last one shown. */
            fold->ended += step > fold->first && survivors < earlier ? earlier - survivors : 0;
            earlier = MIN(earlier, survivors);
        }
        fold->steps_of_earlier += walk->depth == earlier;
        if (walk->depth && route_jumps_back_to(describer->route, step))
            note_arrival(describer, fold, step);
    }
    if (walk->depth && route_jumps_back_to(describer->route, fold->last + 1))
        note_arrival(describer, fold, fold->last + 1);
    for (; earlier; earlier--, fold->ended++) {
        StepNumber leave = g_array_index(walk->calls, Call, walk->stack[earlier - 1]).leave;
        if (leave != fold->last)
            break;
    }
}

/* The phrase `id`, or its `-one` form, with the count filled in. */
static char *counted(const FoldDescriber *describer, const char *id, uint32_t count,
                     const char *what) {
    g_autofree char *key = g_strconcat(id, count == 1 ? "-one" : "", NULL);
    g_autofree char *number = text_count(count);
    return templates_fill(describer->templates, key, "count", number, "what", what, NULL);
}

static char *loop_name(const FoldDescriber *describer, const Loop *loop) {
    const Image *image = describer->route->analysis->image;
    SourceLine line = image_line_at(image, loop->jump->address);
    if (!line.source || line.source->language != LANGUAGE_C) {
        g_autofree char *address = g_strdup_printf("%#" G_GINT64_MODIFIER "x", loop->head->address);
        return phrase_fill(describer->templates, PHRASE_FOLD_LOOP_AT_ADDRESS, "address", address,
                           NULL);
    }
    g_autofree char *number = g_strdup_printf("%u", line.line);
    bool elsewhere = line.source != image->sources->pdata[0];
    g_autofree char *file = elsewhere ? text_code(line.source->name) : NULL;
    return templates_fill(describer->templates, file ? "fold.loop-in-file" : "fold.loop-at-line",
                          "line", number, "file", file, NULL);
}

static bool ran_before(const Route *route, const Instruction *instruction, StepNumber step) {
    while (--step)
        if (route->steps[step].instruction == instruction->index)
            return true;
    return false;
}

static int most_called_first(const void *left, const void *right) {
    const FoldedCallee *a = left, *b = right;
    return (a->count < b->count) - (a->count > b->count);
}

static void list_calls(const FoldDescriber *describer, const Fold *fold, GPtrArray *items) {
    const Analysis *analysis = describer->route->analysis;
    g_autoptr(GArray) callees = g_array_new(false, true, sizeof(FoldedCallee));
    g_array_set_size(callees, analysis->image->functions->len);
    uint32_t others = describer->walk.begun - fold->first_call;
    for (uint32_t i = fold->first_call; i < describer->walk.begun; i++) {
        const Call *call = &g_array_index(analysis->calls, Call, i);
        if (!call->function)
            continue;
        FoldedCallee *callee = &g_array_index(callees, FoldedCallee, call->function->index);
        *callee =
            (FoldedCallee){call->function, callee->count + 1, callee->is_new || call->ordinal == 1};
    }
    g_array_sort(callees, most_called_first);
    for (unsigned i = 0; i < callees->len && others; i++) {
        const FoldedCallee *callee = &g_array_index(callees, FoldedCallee, i);
        if (!callee->count || (i >= MOST_FUNCTIONS_NAMED && callee->count < others))
            break;
        g_autofree char *name = text_code(callee->function->name);
        g_ptr_array_add(items, counted(describer, callee->is_new ? "fold.calls" : "fold.more-calls",
                                       callee->count, name));
        others -= callee->count;
    }
    if (others)
        g_ptr_array_add(items, counted(describer, "fold.other-calls", others, ""));
}

/* "a", "a and b", "a, b and c". */
static char *join_items(const Templates *templates, GPtrArray *items) {
    g_autofree char *last = g_ptr_array_steal_index(items, items->len - 1);
    if (!items->len)
        return g_steal_pointer(&last);
    g_ptr_array_add(items, NULL);
    g_autofree char *first = g_strjoinv(", ", (char **)items->pdata);
    return phrase_fill(templates, PHRASE_WORD_AND, "first", first, "last", last, NULL);
}

char *fold_describe(FoldDescriber *describer, StepNumber first, StepNumber last) {
    Fold fold = {.first = first, .last = last};
    survey(describer, &fold);
    uint32_t length = last - first + 1;
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    bool has_loop = fold.loop.steps > length / 4;
    if (has_loop) {
        g_autofree char *name = loop_name(describer, &fold.loop);
        bool is_more = ran_before(describer->route, fold.loop.head, first);
        g_ptr_array_add(items, counted(describer, is_more ? "fold.more-passes" : "fold.passes",
                                       fold.loop.passes, name));
    }
    list_calls(describer, &fold, items);
    if (fold.ended)
        g_ptr_array_add(items, counted(describer, "fold.ends", fold.ended, ""));
    bool is_all = fold.loop.steps == length || fold.steps_of_earlier == 0;
    const char *id = !items->len ? "fold.plain" : is_all ? "fold.exactly" : "fold.including";
    g_autofree char *what = items->len ? join_items(describer->templates, items) : NULL;
    g_autofree char *from = text_count(route_heading_of(describer->route, first));
    g_autofree char *to = text_count(route_heading_of(describer->route, last));
    return templates_fill(describer->templates, id, "first", from, "last", to, "what", what, NULL);
}
