#include "audit/audit.h"

/* A page that compares two builds goes through the first, then numbers its steps from 1 again. */
static void walk_subject(const Subject *subject, const Claims *claims, Outcomes *outcomes,
                         Report *report) {
    g_autoptr(GPtrArray) diagrams = g_ptr_array_new();
    unsigned build = 0, previous = 0;
    for (unsigned i = 0; i < claims->diagrams->len; i++) {
        ClaimedDiagram *diagram = claims->diagrams->pdata[i];
        unsigned line = diagram->first->number, number = diagram->caption.number;
        if (line < subject->first_line || line > subject->last_line ||
            g_hash_table_contains(outcomes->reports, diagram))
            continue;
        if (subject->runs[1] && !build && number && number <= previous) {
            walk_check(subject, build++, diagrams, outcomes, report);
            g_ptr_array_set_size(diagrams, 0);
        }
        previous = number ? number : previous;
        g_ptr_array_add(diagrams, diagram);
    }
    walk_check(subject, build, diagrams, outcomes, report);
}

/* False if it makes no claim that could be checked. */
static bool audit_diagram(const ClaimedDiagram *diagram, Report *from_run, Report *report) {
    g_autoptr(Report) own = report_new();
    g_auto(OrderedRows) ordered = ordered_rows_new(diagram);
    if (from_run)
        report_take(own, from_run);
    else
        check_pointers(&ordered, own);
    check_shape(&ordered, from_run, own);
    bool has_claims = own->claims;
    report_take(report, own);
    return has_claims;
}

static void count_diagrams(const Claims *claims, GHashTable *unchecked, Report *report) {
    for (unsigned i = 0; i < claims->diagrams->len; i++) {
        const ClaimedDiagram *diagram = claims->diagrams->pdata[i];
        if (!g_hash_table_contains(unchecked, diagram))
            report->diagrams++;
        else
            report_omit(
                report->unread, diagram->first->number, "could not read this diagram: %s",
                diagram->is_image
                    ? "it is an image"
                    : "nothing in it can be checked without more addresses, offsets or a run");
    }
}

void audit_claims(const Claims *claims, const GPtrArray *subjects, Report *report) {
    g_autoptr(GHashTable) reports =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)report_free);
    g_autoptr(GHashTable) library_calls = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) unchecked = g_hash_table_new(NULL, NULL);
    Outcomes outcomes = {reports, library_calls, {0}};
    for (unsigned i = 0; i < subjects->len; i++)
        walk_subject(subjects->pdata[i], claims, &outcomes, report);
    for (unsigned i = 0; i < claims->diagrams->len; i++) {
        ClaimedDiagram *diagram = claims->diagrams->pdata[i];
        if (!audit_diagram(diagram, g_hash_table_lookup(reports, diagram), report))
            g_hash_table_add(unchecked, diagram);
    }
    for (unsigned i = 0; i < subjects->len; i++) {
        if (((const Subject *)subjects->pdata[i])->redrawn)
            redrawn_check(subjects->pdata[i], claims, unchecked, report);
    }
    check_alignment(claims, outcomes.entry, library_calls, report);
    report->diagrams_run = g_hash_table_size(reports);
    count_diagrams(claims, unchecked, report);
    report_sort(report);
}
