#include "audit/report/report.h"

static void finding_free(void *data) {
    Finding *finding = data;
    g_free(finding->statement);
    g_free(finding->reason);
    g_free(finding->cause);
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
    Report *report = g_new0(Report, 1);
    report->findings = g_ptr_array_new_with_free_func(finding_free);
    report->unread = omissions_new();
    report->notes = omissions_new();
    return report;
}

void report_free(Report *report) {
    g_ptr_array_unref(report->findings);
    g_array_unref(report->unread);
    g_array_unref(report->notes);
    g_free(report);
}

Finding *report_wrong(Report *report, const ClaimedDiagram *diagram, const PageLine *line,
                      const char *format, ...) {
    Finding *finding = g_new0(Finding, 1);
    va_list arguments;
    va_start(arguments, format);
    *finding = (Finding){line, diagram, .statement = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_ptr_array_add(report->findings, finding);
    return finding;
}

void finding_explain(Finding *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    finding->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void finding_replace(Finding *finding, Span span, char *text) {
    finding->fix = (Fix){.kind = FIX_TEXT, .span = span, .text = text};
}

void report_omit(GArray *omissions, unsigned line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Omission omission = {line, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(omissions, omission);
}

void report_take(Report *report, Report *part) {
    report->claims += part->claims;
    part->claims = 0;
    gsize count = 0;
    g_autofree void **findings = g_ptr_array_steal(part->findings, &count);
    for (gsize i = 0; i < count; i++) {
        Finding *finding = findings[i];
        const Finding *last =
            report->findings->len ? report->findings->pdata[report->findings->len - 1] : NULL;
        bool is_same_diagram = last && last->diagram == finding->diagram;
        bool is_repeat = is_same_diagram && report_blames(report, finding->line);
        if (is_repeat)
            finding_free(finding);
        else
            g_ptr_array_add(report->findings, finding);
    }
}

bool report_blames(const Report *report, const PageLine *line) {
    for (unsigned i = 0; i < report->findings->len; i++) {
        if (((const Finding *)report->findings->pdata[i])->line == line)
            return true;
    }
    return false;
}

static int compare_findings(const void *a, const void *b) {
    const PageLine *left = (*(Finding *const *)a)->line, *right = (*(Finding *const *)b)->line;
    return (left > right) - (left < right);
}

static int compare_omissions(const void *a, const void *b) {
    unsigned left = ((const Omission *)a)->line, right = ((const Omission *)b)->line;
    return (left > right) - (left < right);
}

void report_sort(Report *report) {
    g_ptr_array_sort(report->findings, compare_findings);
    g_array_sort(report->unread, compare_omissions);
    g_array_sort(report->notes, compare_omissions);
}

char *row_title(const ClaimedRow *row) {
    if (row->kind == ROW_BORDER || !*row->label)
        return g_strdup(row->kind == ROW_BORDER ? "a border" : "a blank row");
    return g_strdup_printf("`%s`", row->name && row->kind != ROW_ARGUMENT ? row->name : row->label);
}
