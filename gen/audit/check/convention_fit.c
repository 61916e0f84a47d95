#include "audit/check/convention_fit.h"

#include "audit/check/run_state.h"

#define SAME_STACK 4096 /* a diagram further than this from the run draws some other stack */

static const char *const PC_RULE_WORDS[] = {
    "the address of the step's instruction or, after a jump, where control went",
    "the address of the step's instruction", "the address of the next instruction"};

static StepSide side_of(const ConventionFit *conventions, const Placement *placement) {
    When when = placement->diagram->caption.when;
    return when == WHEN_UNSAID ? conventions->side : when == WHEN_BEFORE ? SIDE_BEFORE : SIDE_AFTER;
}

static const TimelineStep *shown_step(const ConventionFit *conventions, const Placement *placement,
                                      StepNumber last) {
    bool is_before = side_of(conventions, placement) == SIDE_BEFORE;
    return timeline_step(conventions->timeline,
                         is_before ? placement_first_step(placement, last) : last);
}

/* The shifts that a diagram's stack pointer, frame pointer or, failing those, lowest row imply. */
static void add_shifts(const ConventionFit *conventions, const Placement *placement,
                       StepNumber last, GArray *shifts) {
    const ClaimedDiagram *diagram = placement->diagram;
    const TimelineStep *step = shown_step(conventions, placement, last);
    StepSide side = side_of(conventions, placement);
    unsigned before = shifts->len;
    uint64_t value = 0, lowest = UINT64_MAX;
    if (diagram_pointer(diagram, diagram->arch->sp, &value))
        g_array_append_vals(shifts, &(uint64_t){value - step->sp[side]}, 1);
    if (diagram_pointer(diagram, diagram->arch->fp, &value) &&
        step->fp[side] != timeline_step(conventions->timeline, 1)->fp[SIDE_BEFORE] &&
        trace_area(conventions->timeline->run->trace, step->fp[side]) == AREA_STACK)
        g_array_append_vals(shifts, &(uint64_t){value - step->fp[side]}, 1);
    for (unsigned i = 0; i < diagram->rows->len; i++) {
        if (diagram_row(diagram, i)->has_address)
            lowest = MIN(lowest, diagram_row(diagram, i)->address);
    }
    if (shifts->len == before && lowest != UINT64_MAX)
        g_array_append_vals(shifts, &(uint64_t){lowest - step->sp[side]}, 1);
}

/* Gives how often it occurs. Of equals, the one that the page starts with wins. */
static unsigned commonest(const GArray *values, uint64_t *winner) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_int64_hash, g_int64_equal);
    unsigned most = 0;
    for (unsigned i = values->len; i-- > 0;) {
        uint64_t *value = &g_array_index(values, uint64_t, i);
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, value)) + 1;
        g_hash_table_insert(counts, value, GUINT_TO_POINTER(count));
        *winner = count >= most ? *value : *winner;
        most = MAX(most, count);
    }
    return most;
}

void convention_fit_find_shift(ConventionFit *conventions) {
    g_autoptr(GArray) shifts = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (unsigned i = 0; i < conventions->placements->len; i++) {
        const Placement *placement = placement_at(conventions, i);
        if (placement->tie > TIE_GUESS)
            add_shifts(conventions, placement, likeliest(placement), shifts);
    }
    conventions->shift_votes = commonest(shifts, &conventions->shift);
}

static void map_code(ConventionFit *conventions) {
    conventions->code = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (unsigned i = 0; i < conventions->placements->len; i++) {
        const Placement *placement = placement_at(conventions, i);
        if (placement->tie > TIE_GUESS && placement->diagram->caption.last_address)
            g_hash_table_insert(conventions->code,
                                (void *)&timeline_step(conventions->timeline, likeliest(placement))
                                    ->instruction->address,
                                (void *)&placement->diagram->caption.last_address);
    }
}

static uint64_t pc_under(const ConventionFit *conventions, PcRule rule, const Placement *placement,
                         StepNumber last) {
    const TimelineStep *step = shown_step(conventions, placement, last);
    const Instruction *instruction = step->instruction;
    bool jumped =
        step->next_pc != instruction_next(instruction) || instruction->operation == OP_JUMP;
    bool is_next = side_of(conventions, placement) == SIDE_AFTER &&
                   (rule == PC_NEXT || (rule == PC_THIS_OR_TARGET && jumped));
    uint64_t pc = is_next ? step->next_pc : instruction->address;
    const uint64_t *own = conventions->code ? g_hash_table_lookup(conventions->code, &pc) : NULL;
    if (conventions->code)
        return own ? *own : 0;
    return image_instruction_at(conventions->timeline->run->image, pc) ? pc : 0;
}

static void find_pc_rule(ConventionFit *conventions) {
    unsigned wrong[PC_RULE_COUNT] = {0};
    for (unsigned i = 0; i < conventions->placements->len; i++) {
        const Placement *placement = placement_at(conventions, i);
        uint64_t claimed = 0;
        if (placement->tie <= TIE_GUESS ||
            !diagram_register(placement->diagram, placement->diagram->arch->pc, &claimed))
            continue;
        for (PcRule rule = 0; rule < PC_RULE_COUNT; rule++) {
            uint64_t pc = pc_under(conventions, rule, placement, likeliest(placement));
            wrong[rule] += pc && pc != claimed;
        }
    }
    for (PcRule rule = 0; rule < PC_RULE_COUNT; rule++)
        conventions->pc_rule =
            wrong[rule] < wrong[conventions->pc_rule] ? rule : conventions->pc_rule;
}

/* One diagram at one of the steps that it may show. */
typedef struct {
    uint64_t time; /* twice the step, plus one for the state after it */
    unsigned placement, rank;
    StepNumber last;
} Visit;

static int compare_visits(const void *a, const void *b) {
    uint64_t left = ((const Visit *)a)->time, right = ((const Visit *)b)->time;
    return (left > right) - (left < right);
}

static GArray *plan_visits(const ConventionFit *conventions) {
    GArray *visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    for (unsigned i = 0; i < conventions->placements->len; i++) {
        const Placement *placement = placement_at(conventions, i);
        for (unsigned rank = 0; rank < placement->steps->len; rank++) {
            StepNumber last = g_array_index(placement->steps, StepNumber, rank);
            uint64_t time = side_of(conventions, placement) == SIDE_AFTER
                                ? 2ULL * last + 1
                                : 2ULL * placement_first_step(placement, last);
            g_array_append_val(visits, ((Visit){time, i, rank, last}));
        }
    }
    g_array_sort(visits, compare_visits);
    return visits;
}

/* False if the diagram is of another stack, or of the inside of a library call, which is not
 * traced. */
static bool find_own_shift(const ConventionFit *conventions, const Placement *placement,
                           StepNumber last, uint64_t *shift) {
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    add_shifts(conventions, placement, last, own);
    *shift = conventions->shift;
    if (conventions->is_settled)
        return true;
    if (!own->len)
        return !timeline_step(conventions->timeline, last)->is_library_call ||
               side_of(conventions, placement) == SIDE_BEFORE;
    if (!conventions->shift_votes)
        *shift = g_array_index(own, uint64_t, own->len - 1);
    if (timeline_step(conventions->timeline, last)->is_library_call &&
        g_array_index(own, uint64_t, 0) + placement->diagram->arch->word == *shift)
        return false;
    bool is_near = false;
    for (unsigned i = 0; i < own->len; i++)
        is_near |= g_array_index(own, uint64_t, i) - *shift + SAME_STACK <= 2 * SAME_STACK;
    const ClaimedRow *marked = diagram_marked_row(placement->diagram, placement->diagram->arch->sp);
    return is_near ||
           (marked &&
            marked->address - *shift ==
                shown_step(conventions, placement, last)->sp[side_of(conventions, placement)]);
}

static int score(const Report *report) {
    return (int)report->claims - 4 * (int)(report->findings->len + report->doubts);
}

static bool is_believable(const Report *report, Tie tie) {
    unsigned wrong = report->findings->len, right = report->claims - MIN(wrong, report->claims);
    return report->claims &&
           (tie == TIE_HEADING ||
            (tie == TIE_MENTION ? right >= 2 * wrong : right >= 3 * MAX(wrong, 1)));
}

/* A stack pointer that is just where the rest of the page puts it is as good as a heading. */
static Tie tie_at(const ConventionFit *conventions, const Placement *placement, StepNumber last) {
    uint64_t pointer = 0;
    bool agrees = placement->tie == TIE_MENTION && conventions->shift_votes >= 3 &&
                  diagram_pointer(placement->diagram, placement->diagram->arch->sp, &pointer) &&
                  pointer - conventions->shift ==
                      shown_step(conventions, placement, last)->sp[side_of(conventions, placement)];
    return agrees ? TIE_HEADING : placement->tie;
}

static void visit(ConventionFit *conventions, const Visit *at, RunState state) {
    const Placement *placement = placement_at(conventions, at->placement);
    if (!find_own_shift(conventions, placement, at->last, &state.shift))
        return;
    g_autofree char *text = image_format_instruction(
        state.run->image, shown_step(conventions, placement, at->last)->instruction,
        conventions->timeline->shown->options->view.syntax);
    g_autofree char *when = g_strdup_printf("%s `%s`", at->time % 2 ? "after" : "before", text);
    state.when = when;
    state.unknown_registers =
        shown_step(conventions, placement, at->last)->unknown[side_of(conventions, placement)];
    state.pc = pc_under(conventions, conventions->pc_rule, placement, at->last);
    state.pc_convention = PC_RULE_WORDS[at->time % 2 ? conventions->pc_rule : PC_THIS];
    g_auto(OrderedRows) ladder = ordered_rows_new(placement->diagram);
    Report *report = report_new();
    run_state_check(&state, &ladder, report);
    struct Fit *fit = &conventions->fits[at->placement];
    bool is_better = !fit->report || score(report) > score(fit->report) ||
                     (score(report) == score(fit->report) && at->rank < fit->rank);
    if (is_better && is_believable(report, tie_at(conventions, placement, at->last))) {
        Report *beaten = fit->report;
        *fit = (struct Fit){report, at->rank, at->last};
        report = beaten;
    }
    g_clear_pointer(&report, report_free);
}

static void run_visits(ConventionFit *conventions, const Run *run) {
    g_autoptr(GArray) visits = plan_visits(conventions);
    g_autoptr(Replay) replay = replay_new(run->analysis);
    g_autoptr(Memory) memory = NULL;
    const ViewOptions *view = &conventions->timeline->shown->options->view;
    RunState state = {run,
                      replay,
                      {conventions->timeline->shown->templates, run->image->arch, view->syntax},
                      .code = conventions->code,
                      .unknowns = conventions->timeline->unknowns,
                      .entry_frame_pointer =
                          timeline_step(conventions->timeline, 1)->fp[SIDE_BEFORE]};
    for (uint64_t i = 0, now = 0; i < visits->len; i++) {
        const Visit *at = &g_array_index(visits, Visit, i);
        if (at->time != now) {
            if (at->time / 2 != now / 2)
                replay_seek(replay, at->time / 2);
            if (at->time % 2)
                replay_apply(replay);
            g_clear_pointer(&memory, memory_free);
            state.memory = memory = memory_read(replay, memory_request(view, at->time / 2));
            state.stack = memory_running_stack(memory);
            state.inspector = (Inspector){replay, &memory->pool, view->hex};
            now = at->time;
        }
        visit(conventions, at, state);
    }
}

void convention_fit_clear(ConventionFit *conventions) {
    for (unsigned i = 0; conventions->fits && i < conventions->placements->len; i++)
        g_clear_pointer(&conventions->fits[i].report, report_free);
    g_free(conventions->fits);
    g_clear_pointer(&conventions->code, g_hash_table_unref);
}

/* A diagram that names its step and still fits none counts against the reading too. */
void convention_fit_run(ConventionFit *conventions) {
    const Options *options = conventions->timeline->shown->options;
    if (!conventions->timeline->is_pages_code)
        map_code(conventions);
    if (conventions->is_settled) {
        conventions->shift_votes = 1;
        conventions->pc_rule =
            options->view.pc_next || options->lesson.worksheet ? PC_NEXT : PC_THIS_OR_TARGET;
    } else {
        convention_fit_find_shift(conventions);
        find_pc_rule(conventions);
    }
    conventions->fits = g_new0(struct Fit, conventions->placements->len + 1);
    run_visits(conventions, conventions->timeline->run);
    for (unsigned i = 0; i < conventions->placements->len; i++) {
        const Report *report = conventions->fits[i].report;
        conventions->wrong +=
            report ? report->findings->len : 2 * (placement_at(conventions, i)->tie > TIE_GUESS);
    }
}
