/* Diagrams against the machine code that their page shows. */
#include "audit/run/programs.h"

#define MOST_LISTINGS 64
#define MOST_LOOKED_AT 1024
#define MOST_STARTS 24

static void subject_clear(void *data) {
    AuditSubject *subject = data;
    timeline_free(subject->timeline);
    g_array_unref(subject->start.slots);
}

static bool is_reached(const GArray *subjects, uint64_t address) {
    for (unsigned i = 0; i < subjects->len; i++) {
        const Timeline *timeline = g_array_index(subjects, AuditSubject, i).timeline;
        for (unsigned s = 1; s < timeline->states->len; s++) {
            if (timeline_state(timeline, s)->address == address)
                return true;
        }
    }
    return false;
}

/* Code that rounds the stack pointer leaves a gap that depends on where it began. */
static void add_starts(GArray *subjects, AuditSubject subject, unsigned line) {
    unsigned rounding = 0;
    subject.start.line = line;
    subject.before = line ? NULL : subject.before;
    subject.line = machine_code_line(subject.code, line)->listed->line->number;
    for (; subject.start.skew < MAX(MIN(rounding, 16), 1) && subjects->len < MOST_STARTS;
         subject.start.skew += subject.code->arch->word) {
        subject.start.slots = g_array_new(FALSE, FALSE, sizeof(KnownSlot));
        subject.timeline = follow_code(subject.code, &subject.start);
        rounding = timeline_state(subject.timeline, subject.timeline->states->len - 1)->rounding;
        g_array_append_val(subjects, subject);
    }
}

/* From `main` or the first line, and then from each function or piece that this leaves out. */
static GArray *find_starts(AuditSubject subject) {
    const MachineCode *code = subject.code;
    GArray *subjects = g_array_new(FALSE, FALSE, sizeof(AuditSubject));
    g_array_set_clear_func(subjects, subject_clear);
    for (unsigned i = 0; i < code->lines->len; i++) {
        const char *label = machine_code_line(code, i)->listed->label;
        if (label && word_is_any(label, "main _main"))
            add_starts(subjects, subject, i);
    }
    for (unsigned i = 0; i < code->lines->len && subjects->len < MOST_STARTS; i++) {
        const AssembledLine *line = machine_code_line(code, i);
        const char *label = line->listed->label;
        bool saves_frame = line->instruction.operation == OP_PUSH &&
                           register_in(line->instruction.reads, code->arch->fp);
        if ((!i || line->listed->follows_gap || saves_frame ||
             (label && *label != '.' && line[-1].instruction.operation == OP_RETURN)) &&
            !is_reached(subjects, line->address))
            add_starts(subjects, subject, i);
    }
    return subjects;
}

static bool lists(const MachineCode *code, const Caption *caption) {
    for (unsigned i = 0; *caption->instruction.mnemonic && i < code->lines->len; i++) {
        if (spelling_matches(&caption->instruction, &machine_code_line(code, i)->spelling))
            return true;
    }
    return false;
}

/* The index of the subject that it fits best; none if its step is one that no run reaches. */
static unsigned choose_start(const GArray *subjects, DiagramAudit *audit) {
    const Caption *caption = &audit->diagram->caption;
    const AuditSubject *all = (const AuditSubject *)subjects->data;
    unsigned chosen = 0;
    for (int i = 0, best = 0; subjects->len > 1 && i < (int)subjects->len; i++) {
        int score = search_score(&all[i], audit);
        chosen = !i || score > best ? (unsigned)i : chosen;
        best = !i ? score : MAX(best, score);
    }
    return caption->is_beside && !search_reaches(all[chosen].timeline, caption) ? subjects->len
                                                                                : chosen;
}

static void hold_all(GArray *subjects, const GPtrArray *audits) {
    g_autofree unsigned *chosen = g_new(unsigned, audits->len + 1);
    for (unsigned i = 0; i < audits->len; i++)
        chosen[i] = choose_start(subjects, audits->pdata[i]);
    for (unsigned s = 0; s < subjects->len; s++) {
        AuditSubject *subject = &g_array_index(subjects, AuditSubject, s);
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (unsigned i = 0; i < audits->len; i++) {
            DiagramAudit *audit = audits->pdata[i];
            const Caption *caption = &audit->diagram->caption;
            const Timeline *timeline = subject->timeline;
            bool is_beyond = chosen[i] == s && !caption->is_mention && timeline->is_open &&
                             !own->len && !search_reaches(timeline, caption) &&
                             lists(subject->code, caption);
            if (is_beyond)
                audit_fall_short(audit, "%s", timeline->ending);
            else if (chosen[i] == s)
                g_ptr_array_add(own, audit);
        }
        search_hold(subject, own);
    }
}

static unsigned count_calls(const ClaimedDiagram *diagram) {
    unsigned calls = 0;
    FOR_EACH_ROW (row, diagram->rows)
        calls += row->kind == ROW_RETURN_ADDRESS;
    return calls;
}

/* A page often goes from a caller's stack to its callee's first lines, and leaves out the call. */
static bool skips_call(const ClaimedDiagram *diagram) {
    const GArray *lines = diagram->fragment->lines;
    for (unsigned i = 0; i < lines->len; i++) {
        WrittenInstruction spelling =
            spelling_of(g_array_index(lines, ListedLine, i).text, diagram->arch);
        if (spelling_is_call(&spelling))
            return false;
    }
    return count_calls(diagram) > count_calls(diagram->previous);
}

/* The audit of the diagram that a fragment leads on from. */
static DiagramAudit *find_before(const GPtrArray *audits, unsigned index) {
    const ClaimedDiagram *previous =
        ((const DiagramAudit *)audits->pdata[index])->diagram->previous;
    while (previous && index-- > 0) {
        DiagramAudit *audit = audits->pdata[index];
        if (audit->diagram == previous)
            return audit->contradicts_itself || audit->report->findings->len ? NULL : audit;
    }
    return NULL;
}

static void hold_to_listing(const Claims *claims, const Listing *listing, const GPtrArray *audits,
                            AuditSubject subject, const Options *options, Report *report) {
    g_autoptr(GError) error = NULL;
    MachineCode *code = machine_code_new(claims, listing, options, report, &error);
    unsigned line = g_array_index(listing->lines, ListedLine, 0).line->number;
    if (!code)
        report_omit(report->notes, line, "this code was not run: %s", error->message);
    if (code && audits->len) {
        subject.code = code;
        g_autoptr(GArray) subjects = find_starts(subject);
        hold_all(subjects, audits);
        for (unsigned i = 0; i < audits->len && !listing->is_fragment; i++)
            hold_to_offsets(code, audits->pdata[i]);
    }
    g_clear_pointer(&code, machine_code_free);
}

void hold_to_machine_code(const Claims *claims, const GPtrArray *audits, const GPtrArray *listings,
                          const Options *options, Report *report) {
    uint64_t effort = MATCHING_EFFORT;
    for (unsigned l = 0, assembled = 0; l < listings->len; l++) {
        const Listing *listing = listings->pdata[l];
        if (assembled == MOST_LISTINGS || l == MOST_LOOKED_AT) {
            report_omit(report->notes, g_array_index(listing->lines, ListedLine, 0).line->number,
                        "the page has too many listings, so those from here on were not run");
            return;
        }
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        AuditSubject subject = {.is_only = claims->listings->len == 1, .effort = &effort};
        for (unsigned i = 0; i < audits->len; i++) {
            const ClaimedDiagram *diagram = ((const DiagramAudit *)audits->pdata[i])->diagram;
            if (diagram->listing == listing || diagram->fragment == listing)
                g_ptr_array_add(own, audits->pdata[i]);
            if (diagram->fragment == listing && diagram->previous && !skips_call(diagram))
                subject.before = find_before(audits, i);
        }
        if (!own->len && !listing->is_fragment && audits->len)
            report_omit(report->notes, g_array_index(listing->lines, ListedLine, 0).line->number,
                        "this code was not run: no diagram follows it");
        if (own->len || (listing->has_addresses && listing->lines->len > 1)) {
            hold_to_listing(claims, listing, own, subject, options, report);
            assembled++;
        }
    }
}
