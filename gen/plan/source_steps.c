#include "plan/source_steps.h"

#include <stdlib.h>

#include "base/limits.h"

typedef struct {
    const Route *route;
    const SourceSites *sites;
    GArray *steps;
    SourceStep *open;   /* the last of them, or NULL */
    uint64_t worked_at; /* the address of its latest working instruction */
} StepFinder;

static const Call *call_at(const StepFinder *finder, uint32_t index) {
    return &g_array_index(finder->route->analysis->calls, Call, index);
}

static const SourceSite *site_at(const StepFinder *finder, StepNumber step) {
    return &finder->sites->sites[finder->route->steps[step].instruction];
}

static SourceStep *begin(StepFinder *finder, StepNumber first, const Clause *clause,
                         uint32_t call) {
    SourceStep step = {clause,       finder->open ? first : 1, .shown = first - 1,
                       .call = call, .returned = NO_CALL,      .called = NO_CALL};
    if (finder->open) {
        finder->open->last = first - 1;
        finder->open->shown = MIN(finder->open->shown, first - 1);
    }
    g_array_append_val(finder->steps, step);
    return finder->open = &g_array_index(finder->steps, SourceStep, finder->steps->len - 1);
}

static bool is_called_by_clause(const StepFinder *finder, const Call *call) {
    return !call->from_outside && call->arrival == ARRIVAL_BY_CALL && call->parent != NO_CALL &&
           site_at(finder, call->enter)->works;
}

static void begin_call(StepFinder *finder, StepNumber step, uint32_t index) {
    const Call *call = call_at(finder, index);
    const Clause *header = finder->sites->headers[call->function->index];
    const SourceStep *open = finder->open;
    if (!header)
        return;
    if (!open || !is_called_by_clause(finder, call))
        begin(finder, step, header, index);
    else if (open->returned != NO_CALL)
        begin(finder, call_at(finder, open->returned)->leave + 1, open->clause, open->call);
    finder->open->called = index;
}

/* Not so if it returns into a library, or if its way back was overwritten. */
static bool returns_to_clause(const StepFinder *finder, const Call *call) {
    const Route *route = finder->route;
    if (!is_called_by_clause(finder, call) || !call->leave || call->leave >= route->count)
        return false;
    const Instruction *back = route_instruction(route, call->leave + 1);
    return back->address - (instruction_is_early_slot(back) ? back->size : 0) ==
           instruction_next(route_instruction(route, call->enter));
}

static void begin_epilogue(StepFinder *finder, StepNumber step, uint32_t index) {
    const Call *call = call_at(finder, index);
    SourceStep *open = finder->open;
    const SourceSite *site = site_at(finder, step);
    bool is_returning =
        open->call == index && open->called == NO_CALL && open->clause->kind == CLAUSE_RETURN;
    open->ends_call = is_returning;
    if (returns_to_clause(finder, call)) {
        begin(finder, step, site_at(finder, call->enter)->clause, call->parent)->returned = index;
        finder->worked_at = route_instruction(finder->route, call->enter)->address;
    } else if (!is_returning) {
        const Clause *header = finder->sites->headers[call->function->index];
        begin(finder, step, site->clause ? site->clause : header, index)->ends_call = true;
    }
}

/* gcc gives some instructions no place, as the load for a `switch`, and they inherit that of the
 * code above. A jump to one of them does not run the clause that it seems to be the end of. */
static bool is_misplaced(const StepFinder *finder, StepNumber step) {
    const SourceSite *site = site_at(finder, step);
    const RouteStep *steps = finder->route->steps;
    Operation operation = route_instruction(finder->route, step)->operation;
    bool may_begin_anywhere =
        site->clause->kind == CLAUSE_HEADER || operation == OP_JUMP || operation == OP_NOP;
    bool follows_clause = finder->open && finder->open->called == NO_CALL && !steps[step].entered &&
                          !steps[step].comes_back && !steps[step - 1].leaves;
    return !site->is_first && !may_begin_anywhere && follows_clause;
}

static void add_work(StepFinder *finder, StepNumber step, uint32_t call) {
    const SourceSite *site = site_at(finder, step);
    const SourceStep *open = finder->open;
    RouteStep arrival = finder->route->steps[step];
    uint64_t address = instruction_position(route_instruction(finder->route, step));
    bool goes_on = open && open->clause == site->clause && open->call == call &&
                   open->called == NO_CALL && !arrival.entered && !arrival.comes_back;
    bool starts_again = site->is_first && address <= finder->worked_at;
    if (!goes_on && is_misplaced(finder, step))
        return;
    if (!goes_on || starts_again)
        begin(finder, step, site->clause, call);
    finder->worked_at = address;
}

static bool follows_epilogue(const StepFinder *finder, StepNumber step, uint32_t call) {
    return step - 1 > call_at(finder, call)->ready && site_at(finder, step - 1)->in_epilogue &&
           route_instruction(finder->route, step - 1)->operation != OP_RETURN;
}

static void add_step(StepFinder *finder, StepNumber step, uint32_t call) {
    const SourceSite *site = site_at(finder, step);
    Operation operation = route_instruction(finder->route, step)->operation;
    /* Where nothing called a function, its arrival needs an instruction of its own. */
    const Call *running = call == NO_CALL ? NULL : call_at(finder, call);
    bool is_ready = running && step > running->ready &&
                    (running->arrival == ARRIVAL_BY_CALL || step > running->enter + 1);
    if (is_ready && site->in_epilogue && finder->open && !follows_epilogue(finder, step, call))
        begin_epilogue(finder, step, call);
    else if (is_ready && site->works && !site->in_epilogue)
        add_work(finder, step, call);
    bool only_leads_on = !site->works && (operation == OP_JUMP || operation == OP_NOP);
    if (finder->open && !finder->open->ends_call && !only_leads_on)
        finder->open->shown = step;
}

static void find_steps(StepFinder *finder) {
    const Route *route = finder->route;
    g_auto(CallWalk) walk;
    call_walk_init(&walk, route->analysis);
    for (StepNumber step = 1; step <= route->count; step++) {
        uint32_t begun = walk.begun;
        call_walk_advance(&walk, step);
        uint32_t call = walk.depth ? walk.stack[walk.depth - 1] : NO_CALL;
        if (walk.begun > begun && call != NO_CALL)
            begin_call(finder, step, call);
        add_step(finder, step, call);
    }
    if (finder->open)
        finder->open->last = route->count;
}

/* --group auto joins a `for`'s first or third part to its test, and --group line what runs on from
 * left to right on one line. */
static bool joins_previous(const SourceStep *step, Grouping grouping) {
    const SourceStep *previous = step - 1;
    const Clause *clause = step->clause, *before = previous->clause;
    if (grouping == GROUP_NONE || previous->call != step->call || previous->called != NO_CALL ||
        step->called != NO_CALL || step->returned != NO_CALL)
        return false;
    if (before->kind == CLAUSE_FOR_PART && clause->kind == CLAUSE_LOOP_TEST)
        return true;
    return grouping == GROUP_LINE && clause->source == before->source &&
           clause->first_line == before->last_line && clause->bytes.start > before->bytes.start;
}

void source_steps_find(Route *route, Grouping grouping) {
    StepFinder finder = {route, route->sites,
                         .steps = g_array_new(FALSE, FALSE, sizeof(SourceStep))};
    find_steps(&finder);
    route->source_steps = finder.steps;
    route->group_starts = g_array_new(FALSE, FALSE, sizeof(StepNumber));
    for (unsigned i = 0, size = 0; i < finder.steps->len; i++) {
        const SourceStep *step = &g_array_index(finder.steps, SourceStep, i);
        for (StepNumber each = step->first; each <= step->last; each++)
            route->steps[each].joins = true;
        if (i > 0 && ++size < LIMIT_GROUP_STEPS && joins_previous(step, grouping))
            continue;
        size = 0;
        route->steps[step->first].joins = false;
        g_array_append_val(route->group_starts, step->first);
    }
}

static int compare_with_range(const void *key, const void *element) {
    StepNumber step = *(const StepNumber *)key;
    const SourceStep *range = element;
    return (step > range->last) - (step < range->first);
}

const SourceStep *source_step_holding(const Route *route, StepNumber step) {
    return bsearch(&step, route->source_steps->data, route->source_steps->len, sizeof(SourceStep),
                   compare_with_range);
}

const SourceStep *source_step_following(const Route *route, const SourceStep *step) {
    bool only_returns =
        step->returned != NO_CALL &&
        g_array_index(route->analysis->calls, Call, step->returned).leave == step->last;
    if (step->last == route->count || step->called != NO_CALL || only_returns)
        return NULL;
    bool is_next = step[1].call == step->call || step[1].returned == step->call;
    return is_next && !route->steps[step[1].first].entered ? step + 1 : NULL;
}
