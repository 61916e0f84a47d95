#include "audit/audit.h"

#include "audit/check/checks.h"
#include "audit/run/programs.h"

static void diagram_audit_free(void *data) {
    DiagramAudit *audit = data;
    g_ptr_array_unref(audit->layouts);
    report_free(audit->report);
    g_free(audit->shortfall);
    g_free(audit);
}

static DiagramAudit *diagram_audit_new(const Claims *claims, const ClaimedDiagram *diagram) {
    DiagramAudit audit = {diagram, layouts_of(claims, diagram), .report = report_new()};
    audit.layout = audit.layouts->pdata[0];
    check_dumps(audit.layout, audit.report);
    /* A line at a wrong address would make each of its words wrong too. */
    for (unsigned l = 0; audit.report->findings->len && l < audit.layouts->len; l++) {
        GArray *rows = ((RowLayout *)audit.layouts->pdata[l])->rows;
        for (unsigned i = rows->len; i-- > 0;) {
            if (report_blames(audit.report, g_array_index(rows, ClaimedRow, i).line))
                g_array_remove_index(rows, i);
        }
    }
    g_autoptr(Report) own = report_new();
    check_layout(claims, audit.layout, own);
    audit.contradicts_itself = own->findings->len;
    return g_memdup2(&audit, sizeof audit);
}

/* Gives the findings of a comparison their diagrams. */
static void assign_diagrams(const Claims *claims, Report *report) {
    g_autoptr(GHashTable) by_line = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; report->findings->len && i < claims->diagrams->len; i++) {
        ClaimedDiagram *diagram = claims->diagrams->pdata[i];
        g_hash_table_insert(by_line, (void *)diagram->caption.line, diagram);
        for (const PageLine *line = diagram->first; line <= diagram->last; line++)
            g_hash_table_insert(by_line, (void *)line, diagram);
    }
    for (unsigned i = 0; i < report->findings->len; i++) {
        Finding *finding = report->findings->pdata[i];
        finding->diagram = g_hash_table_lookup(by_line, finding->line);
    }
}

/* Those that are still to be checked, or that a diagram is still to be held to. */
static GPtrArray *listings_left(const Claims *claims, GHashTable *compared, bool has_diagrams) {
    GPtrArray *listings = g_ptr_array_new();
    for (unsigned i = 0; i < claims->listings->len; i++) {
        Listing *listing = claims->listings->pdata[i];
        if (has_diagrams ||
            !g_hash_table_contains(compared, g_array_index(listing->lines, ListedLine, 0).line))
            g_ptr_array_add(listings, listing);
    }
    return listings;
}

static void conclude(const Claims *claims, DiagramAudit *audit, Report *report) {
    const ClaimedDiagram *diagram = audit->diagram;
    Report *own = audit->report;
    check_layout(claims, audit->layout, own);
    check_alignment(audit->layout, audit->calls_library, audit->main_entry, own);
    unsigned line = diagram->first->number;
    bool is_in_doubt = audit->is_in_doubt && !audit->is_held;
    bool is_read = own->findings->len || ((own->claims || audit->is_start) && !is_in_doubt);
    if (!is_read && diagram->is_incidental)
        return;
    report->diagrams += is_read;
    report->diagrams_run += audit->is_held;
    report->unread_text += !is_read;
    if (!is_read)
        report_omit(report->unread, line, "could not read this diagram: %s%s%s",
                    is_in_doubt
                        ? ""
                        : "it has too few addresses, offsets or known slots to check by itself",
                    audit->shortfall && !is_in_doubt ? ", and " : "",
                    audit->shortfall ? audit->shortfall : "");
    else if (audit->shortfall)
        report_omit(report->notes, line, "%s held to a run: %s", audit->is_held ? "partly" : "not",
                    audit->shortfall);
    report_take(report, own);
}

bool audit_claims(const Claims *claims, const GPtrArray *redrawings, const Options *options,
                  Report *report, GError **error) {
    g_autoptr(GHashTable) compared = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < redrawings->len; i++)
        redrawing_compare(redrawings->pdata[i], claims, compared, report);
    assign_diagrams(claims, report);
    g_autoptr(GPtrArray) audits = g_ptr_array_new_with_free_func(diagram_audit_free);
    for (unsigned i = 0; i < claims->diagrams->len; i++) {
        const ClaimedDiagram *diagram = claims->diagrams->pdata[i];
        if (g_hash_table_contains(compared, diagram->first))
            continue;
        if (diagram->is_image)
            report_omit(report->unread, diagram->first->number,
                        "could not read this diagram: it is an image");
        else
            g_ptr_array_add(audits, diagram_audit_new(claims, diagram));
    }
    g_autoptr(GPtrArray) listings = listings_left(claims, compared, audits->len);
    hold_to_machine_code(claims, audits, listings, options, report);
    if ((audits->len || !redrawings->len) && !hold_to_c(claims, audits, options, report, error))
        return false;
    for (unsigned i = 0; i < audits->len; i++)
        conclude(claims, audits->pdata[i], report);
    report_sort(report);
    return true;
}
