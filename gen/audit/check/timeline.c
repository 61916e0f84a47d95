#include "audit/check/timeline.h"

#include "audit/read/line.h"
#include "base/limits.h"
#include "trace/cursor.h"

#define MOST_CANDIDATES 16 /* repeats of an instruction that one diagram is tried against */
#define MOST_GUESSES 300   /* steps that a diagram which names none is tried against */
#define CANDIDATE_BUDGET 20000
#define SEARCH_BUDGET 20000000 /* steps looked at for a whole page */

static bool follow_unknowns(Timeline *timeline, const Record *record, TimelineStep *step) {
    if (!timeline->unknowns)
        timeline->unknowns = unknowns_new(timeline->run->trace, step->sp[SIDE_BEFORE]);
    step->unknown[SIDE_BEFORE] = timeline->unknowns->registers;
    bool is_known_path = unknowns_follow(timeline->unknowns, record);
    step->unknown[SIDE_AFTER] = timeline->unknowns->registers;
    return is_known_path;
}

Timeline *timeline_new(const ShownRun *shown, bool has_unknowns) {
    const Run *run = shown->run;
    const Arch *arch = run->image->arch;
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->shown = shown;
    timeline->run = run;
    timeline->steps = g_array_new(FALSE, TRUE, sizeof(TimelineStep));
    timeline->spellings = g_new0(WrittenInstruction, 2 * (size_t)run->trace->instruction_count + 1);
    g_array_set_size(timeline->steps, 1);
    g_autoptr(Cursor) cursor = cursor_new(run->trace);
    const Bits *registers = cursor_registers(cursor);
    for (const Record *record;
         timeline->steps->len <= LIMIT_AUDIT_STEPS && (record = cursor_peek(cursor));) {
        TimelineStep step = {record->instruction, record->next_pc,
                             .is_library_call = record->kind != RECORD_INSTRUCTION};
        bool is_step = record->kind != RECORD_ENTRY;
        step.sp[SIDE_BEFORE] = registers[arch->sp];
        step.fp[SIDE_BEFORE] = registers[arch->fp];
        bool is_cut =
            record->step == run->trace->step_count && run->trace->ending.kind == END_CUT_SHORT;
        if (is_step && is_cut && record->outcome != OUTCOME_DONE)
            break;
        if (is_step && has_unknowns && !follow_unknowns(timeline, record, &step))
            break;
        cursor_apply(cursor);
        step.sp[SIDE_AFTER] = registers[arch->sp];
        step.fp[SIDE_AFTER] = registers[arch->fp];
        if (is_step)
            g_array_append_val(timeline->steps, step);
    }
    return timeline;
}

void timeline_free(Timeline *timeline) {
    g_array_unref(timeline->steps);
    g_clear_pointer(&timeline->unknowns, unknowns_free);
    g_free(timeline->spellings);
    g_free(timeline);
}

typedef bool SpellingTest(const WrittenInstruction *written, const WrittenInstruction *actual);

static bool is_spelled(Timeline *timeline, const Instruction *instruction,
                       const WrittenInstruction *written, SpellingTest *test) {
    const Image *image = timeline->run->image;
    WrittenInstruction *spellings = &timeline->spellings[2 * (size_t)instruction->index];
    for (Syntax syntax = SYNTAX_INTEL; syntax <= SYNTAX_ATT; syntax++) {
        if (!*spellings[syntax].mnemonic) {
            g_autofree char *text = image_format_instruction(image, instruction, syntax);
            spellings[syntax] = spelling_of(text, image->arch);
        }
        if (test(written, &spellings[syntax]))
            return true;
    }
    return false;
}

/* The address that a diagram's heading, or else its program counter, gives. */
static uint64_t stated_address(const ClaimedDiagram *diagram) {
    uint64_t address = diagram->caption.last_address;
    if (!address && !diagram_register(diagram, diagram->arch->pc, &address))
        return 0;
    return address;
}

static bool uses_pages_code(Timeline *timeline, const GPtrArray *diagrams) {
    unsigned stated = 0, found = 0;
    for (unsigned i = 0; i < diagrams->len; i++) {
        const ClaimedDiagram *diagram = diagrams->pdata[i];
        const Caption *caption = &diagram->caption;
        const Instruction *instruction =
            image_instruction_at(timeline->run->image, stated_address(diagram));
        stated += stated_address(diagram) != 0;
        found += instruction &&
                 (!caption->last_address || !caption->instruction_count ||
                  is_spelled(timeline, instruction, &caption->last, spelling_same_mnemonic));
    }
    return stated ? 3 * found >= 2 * stated : timeline->run->program->is_listing;
}

typedef enum { BY_BOTH = 3, BY_TEXT = 1, BY_ADDRESS = 2, BY_COUNTER = 4 } Clue;

typedef struct {
    Timeline *timeline;
    StepNumber from; /* just past the step of the diagram before */
    unsigned number; /* that diagram's own */
    uint64_t searched;
    unsigned candidates;
} TimelineSearch;

static bool step_matches(Timeline *timeline, StepNumber number, const ClaimedDiagram *diagram,
                         Clue clue) {
    const TimelineStep *step = timeline_step(timeline, number);
    const Instruction *instruction = step->instruction;
    const Caption *caption = &diagram->caption;
    if (clue == BY_COUNTER)
        return instruction->address == stated_address(diagram) ||
               step->next_pc == stated_address(diagram);
    if ((clue & BY_ADDRESS) && instruction->address != caption->last_address)
        return false;
    return !(clue & BY_TEXT) ||
           is_spelled(timeline, instruction, &caption->last,
                      clue == BY_BOTH ? spelling_same_mnemonic : spelling_matches);
}

/* Onward from the diagram before, then from the start unless the numbering says otherwise. */
static bool find_steps(TimelineSearch *search, Placement *placement, Clue clue) {
    const ClaimedDiagram *diagram = placement->diagram;
    StepNumber count = search->timeline->steps->len - 1, numbered = diagram->caption.number;
    if (numbered && numbered <= count && numbered + 1 >= search->from && clue != BY_COUNTER &&
        step_matches(search->timeline, numbered, diagram, clue))
        g_array_append_val(placement->steps, numbered);
    bool is_settled = placement->steps->len && (numbered == search->from || (clue & BY_ADDRESS));
    unsigned most = search->candidates < CANDIDATE_BUDGET && !is_settled ? MOST_CANDIDATES : 1;
    for (StepNumber i = 0;
         i < count && placement->steps->len < most && search->searched < SEARCH_BUDGET; i++) {
        StepNumber number = (search->from - 1 + i) % count + 1;
        search->searched++;
        if (number < search->from && numbered &&
            (placement->steps->len ||
             (search->number && numbered > search->number && clue == BY_TEXT)))
            break;
        if (step_matches(search->timeline, number, diagram, clue))
            g_array_append_val(placement->steps, number);
    }
    return placement->steps->len;
}

static bool returns_into_run(const Timeline *timeline, const ClaimedDiagram *diagram) {
    for (unsigned i = 0; timeline->is_pages_code && i < diagram->rows->len; i++) {
        const ClaimedRow *row = diagram_row(diagram, i);
        uint64_t value = 0;
        if (row->kind == ROW_RETURN_ADDRESS && row->value && number_parse(row->value, &value) &&
            image_instruction_at(timeline->run->image, value))
            return true;
    }
    return false;
}

static Tie place(TimelineSearch *search, Placement *placement, bool may_guess) {
    const Timeline *timeline = search->timeline;
    const ClaimedDiagram *diagram = placement->diagram;
    const Caption *caption = &diagram->caption;
    bool has_address = timeline->is_pages_code && caption->last_address;
    if (diagram->arch != timeline->run->image->arch || diagram->is_image)
        return TIE_NONE;
    if (has_address &&
        find_steps(search, placement, caption->instruction_count ? BY_BOTH : BY_ADDRESS))
        return TIE_HEADING;
    const Instruction *listed =
        has_address ? image_instruction_at(timeline->run->image, caption->last_address) : NULL;
    if (listed && is_spelled(search->timeline, listed, &caption->last, spelling_matches))
        return TIE_NONE; /* the run stops before it */
    if (caption->instruction_count && find_steps(search, placement, BY_TEXT))
        return caption->number && !has_address ? TIE_HEADING : TIE_MENTION;
    if (caption->instruction_count || caption->last_address)
        return TIE_NONE;
    if (timeline->is_pages_code && stated_address(diagram))
        return find_steps(search, placement, BY_COUNTER) ? TIE_MENTION : TIE_NONE;
    if (search->candidates > CANDIDATE_BUDGET ||
        !(may_guess || returns_into_run(timeline, diagram)))
        return TIE_NONE;
    for (StepNumber number = 1; number < timeline->steps->len && number <= MOST_GUESSES; number++)
        g_array_append_val(placement->steps, number);
    return placement->steps->len ? TIE_GUESS : TIE_NONE;
}

StepNumber placement_first_step(const Placement *placement, StepNumber last) {
    unsigned count = MAX(placement->diagram->caption.instruction_count, 1);
    return last >= count ? last - count + 1 : 1;
}

static void placement_clear(void *placement) {
    g_array_unref(((Placement *)placement)->steps);
}

static GArray *placements_new(void) {
    GArray *placements = g_array_new(FALSE, FALSE, sizeof(Placement));
    g_array_set_clear_func(placements, placement_clear);
    return placements;
}

GArray *timeline_place_scenes(Timeline *timeline, const GPtrArray *diagrams, const Lesson *lesson) {
    g_autoptr(GHashTable) scenes = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < lesson->scenes->len; i++) {
        Scene *scene = lesson->scenes->pdata[i];
        g_hash_table_insert(scenes, GUINT_TO_POINTER(scene->number), scene);
    }
    GArray *placements = placements_new();
    timeline->is_pages_code = true;
    for (unsigned i = 0; i < diagrams->len; i++) {
        const ClaimedDiagram *diagram = diagrams->pdata[i];
        const Scene *scene = g_hash_table_lookup(scenes, GUINT_TO_POINTER(diagram->caption.number));
        Placement placement = {diagram, .steps = g_array_new(FALSE, FALSE, sizeof(StepNumber))};
        if (scene && scene->last < timeline->steps->len &&
            diagram->arch == timeline->run->image->arch) {
            placement.tie = TIE_HEADING;
            g_array_append_val(placement.steps, scene->last);
        }
        g_array_append_val(placements, placement);
    }
    return placements;
}

GArray *timeline_place(Timeline *timeline, const GPtrArray *diagrams, bool may_guess) {
    GArray *placements = placements_new();
    timeline->is_pages_code = uses_pages_code(timeline, diagrams);
    TimelineSearch search = {timeline, .from = 1};
    const Caption *previous = NULL;
    for (unsigned i = 0; i < diagrams->len; i++) {
        Placement placement = {diagrams->pdata[i],
                               .steps = g_array_new(FALSE, FALSE, sizeof(StepNumber))};
        const Caption *caption = &placement.diagram->caption;
        if (previous && previous->line == caption->line) /* a before and an after of one step */
            search.from--;
        placement.tie = place(&search, &placement, may_guess);
        search.candidates += placement.steps->len;
        previous = placement.tie > TIE_GUESS && caption->line ? caption : NULL;
        if (placement.tie > TIE_GUESS) {
            search.from = g_array_index(placement.steps, StepNumber, 0) + 1;
            search.number = caption->number;
        }
        g_array_append_val(placements, placement);
    }
    return placements;
}
