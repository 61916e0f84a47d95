/* Hand-drawn diagrams against a run. The page is tried as showing the state after each instruction
 * and the state before it, and is then held to whichever it mostly follows. */
#include <string.h>

#include "audit/check/convention_fit.h"
#include "audit/check/subject.h"
#include "base/limits.h"
#include "explain/cut_reason.h"

#define ALIGNMENT_THAT_MATTERS 64

static void check_heading(const ConventionFit *conventions, const ClaimedDiagram *diagram,
                          const struct Fit *fit) {
    const Caption *caption = &diagram->caption;
    uint64_t truth = timeline_step(conventions->timeline, fit->step)->instruction->address;
    if (!caption->last_address || conventions->code ||
        report_claim(fit->report, caption->last_address == truth))
        return;
    finding_explain(report_wrong(fit->report, diagram, caption->line,
                                 "this `%s` is said to be at " HEX ", but it is at " HEX,
                                 caption->last.mnemonic, caption->last_address, truth),
                    "that is its address in the code that was run");
}

static void keep_outcomes(ConventionFit *conventions, Outcomes *outcomes) {
    const Function *start = conventions->timeline->run->image->start;
    for (unsigned i = 0; i < conventions->placements->len; i++) {
        const Placement *placement = placement_at(conventions, i);
        const ClaimedDiagram *diagram = placement->diagram;
        struct Fit *fit = &conventions->fits[i];
        if (placement->tie > TIE_GUESS &&
            timeline_step(conventions->timeline, likeliest(placement))->is_library_call)
            g_hash_table_add(outcomes->library_calls, (void *)diagram);
        if (!fit->report)
            continue;
        check_heading(conventions, diagram, fit);
        g_hash_table_insert(outcomes->reports, (void *)diagram, g_steal_pointer(&fit->report));
        uint64_t pointer = 0;
        const PageLine *line = diagram_pointer(diagram, diagram->arch->sp, &pointer);
        if (line && conventions->shift_votes && !outcomes->entry.diagram && start &&
            !strcmp(start->name, "main"))
            outcomes->entry = (MainEntry){diagram, line,
                                          timeline_step(conventions->timeline, 1)->sp[SIDE_BEFORE] +
                                              conventions->shift};
    }
}

/* Addresses are translated, so a run need only start where the page does modulo any alignment that
 * its code may round to. NULL if this one will do. */
static ShownRun *restart_like_page(const ShownRun *shown, const GPtrArray *diagrams) {
    g_autoptr(Timeline) timeline = timeline_new(shown, false);
    g_autoptr(GArray) placements = timeline_place(timeline, diagrams, false);
    bool rounds = false;
    for (StepNumber i = 1; i < timeline->steps->len; i++) {
        const Instruction *instruction = timeline_step(timeline, i)->instruction;
        rounds |= instruction->operation == OP_AND &&
                  register_in(instruction->writes, shown->run->image->arch->sp);
    }
    if (!rounds)
        return NULL;
    ConventionFit conventions = {timeline, placements, .side = SIDE_AFTER};
    g_array_set_size(placements, MIN(placements->len, 2));
    convention_fit_find_shift(&conventions);
    if (conventions.shift % ALIGNMENT_THAT_MATTERS == 0)
        return NULL;
    g_autoptr(Options) options = options_copy(shown->options);
    options->run.stack =
        timeline_step(timeline, 1)->sp[SIDE_BEFORE] - -conventions.shift % ALIGNMENT_THAT_MATTERS;
    return shown_run_new(options, NULL, NULL);
}

/* The first diagram that names its step, and that the run does not reach. */
static const Placement *find_stray(const GArray *placements) {
    for (unsigned i = 0; i < placements->len; i++) {
        const Placement *placement = &g_array_index(placements, Placement, i);
        const Caption *caption = &placement->diagram->caption;
        if (placement->tie == TIE_NONE && caption->number && caption->instruction_count &&
            (caption->last_address || *caption->last.operands))
            return placement;
    }
    return NULL;
}

/* False if the example is other code than the page's, so that none of its values would mean
 * anything. */
static bool report_stray(const Subject *subject, const Placement *stray, const Timeline *timeline,
                         Report *report) {
    const Caption *caption = &stray->diagram->caption;
    const Ending *ending = &timeline->run->trace->ending;
    bool is_cut = ending->kind == END_CUT_SHORT || timeline->steps->len > LIMIT_AUDIT_STEPS;
    if (subject->is_example && !is_cut && !subject->has_understudy) {
        report_claim(report, false);
        finding_explain(report_wrong(report, stray->diagram, caption->line,
                                     "the page runs this `%s` here, but the example does not",
                                     caption->last.mnemonic),
                        "the page shows other code, or another build of it, so its diagrams may "
                        "not be held to this run");
    } else if (subject->is_example && !is_cut) {
        report_omit(
            report->notes, caption->line->number,
            "the example does not run step %u's instruction, so the page's own listing was used",
            caption->number);
    } else if (subject->is_only) {
        const Run *run = timeline->run;
        g_autofree char *reason =
            cut_reason_text(timeline->shown->templates, run->image, &ending->cut);
        report_omit(report->notes, caption->line->number,
                    "step %u was not held to a run, which %s%s", caption->number,
                    *reason ? "stops first: " : "does not reach it", reason);
    }
    return !subject->is_example || is_cut || timeline->is_pages_code;
}

void walk_check(const Subject *subject, unsigned build, const GPtrArray *diagrams,
                Outcomes *outcomes, Report *report) {
    const ShownRun *shown = subject->runs[build];
    const Lesson *lesson = shown->lesson;
    if (!shown->run->trace->step_count || !diagrams->len)
        return;
    g_autoptr(ShownRun) restarted = lesson ? NULL : restart_like_page(shown, diagrams);
    g_autoptr(Timeline) timeline =
        timeline_new(restarted && restarted->run->trace->step_count ? restarted : shown,
                     !lesson && !subject->is_example);
    if (timeline->steps->len < 2)
        return;
    g_autoptr(GArray) placements = lesson ? timeline_place_scenes(timeline, diagrams, lesson)
                                          : timeline_place(timeline, diagrams, subject->is_example);
    const Placement *stray = lesson ? NULL : find_stray(placements);
    if (stray && !report_stray(subject, stray, timeline, report))
        return;
    g_auto(ConventionFit) after = {timeline, placements, .side = SIDE_AFTER, .is_settled = lesson};
    g_auto(ConventionFit) before = {timeline, placements, .side = SIDE_BEFORE};
    convention_fit_run(&after);
    bool may_be_before = after.wrong && !lesson;
    if (may_be_before)
        convention_fit_run(&before);
    keep_outcomes(may_be_before && before.wrong < after.wrong ? &before : &after, outcomes);
}
