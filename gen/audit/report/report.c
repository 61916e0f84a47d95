#include "audit/report/report.h"

#include <string.h>

static void finding_free(void *data) {
    Finding *finding = data;
    g_free(finding->statement);
    g_free(finding->fix.text);
    g_free(finding);
}

static void omission_clear(void *omission) {
    g_free(((Omission *)omission)->text);
}

static GArray *omissions_new(void) {
    GArray *omissions = g_array_new(FALSE, FALSE, sizeof(Omission));
    g_array_set_clear_func(omissions, omission_clear);
    return omissions;
}

Report *report_new(void) {
    Report report = {.findings = g_ptr_array_new_with_free_func(finding_free),
                     .unread = omissions_new(),
                     .notes = omissions_new()};
    return g_memdup2(&report, sizeof report);
}

void report_free(Report *report) {
    g_ptr_array_unref(report->findings);
    g_array_unref(report->unread);
    g_array_unref(report->notes);
    g_free(report);
}

bool report_blames(const Report *report, const PageLine *line) {
    FOR_EACH_POINTER (const Finding, finding, report->findings) {
        if (finding->line == line)
            return true;
    }
    return false;
}

bool report_fails(Report *report, const PageLine *line, bool holds) {
    if (report_blames(report, line))
        return false;
    report->claims++;
    return !holds;
}

Finding *report_wrong(Report *report, const PageLine *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *statement = g_strdup_vprintf(format, arguments), *why = strstr(statement, WHY);
    va_end(arguments);
    *why = '\0';
    Finding finding = {line, statement, why + 1, .cause = statement};
    g_ptr_array_add(report->findings, g_memdup2(&finding, sizeof finding));
    return report->findings->pdata[report->findings->len - 1];
}

Finding *finding_replace(Finding *finding, Span span, const char *text) {
    finding->fix = (Fix){FIX_TEXT, span, .text = g_strdup(text)};
    return finding;
}

void report_omit(GArray *omissions, unsigned line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_array_append_val(omissions, ((Omission){line, g_strdup_vprintf(format, arguments)}));
    va_end(arguments);
}

void report_take(Report *report, Report *part) {
    report->claims += part->claims;
    g_ptr_array_extend_and_steal(report->findings, part->findings);
    part->findings = g_ptr_array_new_with_free_func(finding_free);
    part->claims = 0;
}

static int compare_findings(const void *a, const void *b) {
    const PageLine *left = (*(Finding *const *)a)->line, *right = (*(Finding *const *)b)->line;
    return (left > right) - (left < right);
}

static int compare_omissions(const void *a, const void *b) {
    return (int)((const Omission *)a)->line - (int)((const Omission *)b)->line;
}

void report_finish(Report *report, const Claims *claims) {
    g_array_sort(report->unread, compare_omissions);
    g_array_sort(report->notes, compare_omissions);
    g_ptr_array_sort(report->findings, compare_findings);
    g_autoptr(GHashTable) diagrams = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (ClaimedDiagram, diagram, claims->diagrams) {
        g_hash_table_insert(diagrams, (void *)diagram->caption.line, diagram);
        for (const PageLine *line = diagram->first; line <= diagram->last; line++)
            g_hash_table_insert(diagrams, (void *)line, diagram);
    }
    Finding **findings = (Finding **)report->findings->pdata;
    for (unsigned i = report->findings->len; i-- > 0;) {
        findings[i]->diagram = g_hash_table_lookup(diagrams, findings[i]->line);
        if (i && findings[i - 1]->line == findings[i]->line)
            g_ptr_array_remove_index(report->findings, i);
    }
}
