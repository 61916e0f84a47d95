/* A report as text for people, and as JSON. */
#include <jansson.h>

#include "audit/report/report.h"
#include "base/text.h"

static unsigned finding_step(const Finding *finding) {
    return finding->diagram ? finding->diagram->caption.number : 0;
}

/* Arrays of the findings that share the pointer or text at an offset, in their order. */
static GPtrArray *group_by(const GPtrArray *findings, size_t offset, bool is_text) {
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key =
        g_hash_table_new(is_text ? g_str_hash : NULL, is_text ? g_str_equal : NULL);
    FOR_EACH_POINTER (Finding, finding, findings) {
        void *key = G_STRUCT_MEMBER(void *, finding, offset);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_key, key, group);
        }
        g_ptr_array_add(group, finding);
    }
    return groups;
}

/* The page's own words are in these lines, and must not reach the terminal as control codes. */
G_GNUC_PRINTF(2, 3) static void append_line(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(line);
    g_string_append_printf(out, "%s\n", printable);
}

static void append_repeats(GString *out, const GPtrArray *same) {
    g_autoptr(GString) places = g_string_new(NULL);
    for (unsigned i = 1; i < same->len; i++) {
        const Finding *finding = same->pdata[i];
        g_string_append_printf(places, "%s%u", i > 1 ? ", " : "", finding->line->number);
        if (finding_step(finding))
            g_string_append_printf(places, " (step %u)", finding_step(finding));
    }
    if (places->len)
        append_line(out, "    Again at line%s %s.", same->len > 2 ? "s" : "", places->str);
}

static void append_cause(GString *out, const GPtrArray *findings, const char *path) {
    g_autoptr(GPtrArray) statements = group_by(findings, offsetof(Finding, statement), true);
    FOR_EACH_POINTER (const GPtrArray, same, statements) {
        const Finding *first = same->pdata[0];
        g_autofree char *step =
            finding_step(first) ? g_strdup_printf("step %u: ", finding_step(first)) : g_strdup("");
        append_line(out, "%s:%u: %s%s.", path, first->line->number, step, first->statement);
        if (first->rival && first->rival->number != first->line->number)
            append_line(out, "    Or else line %u is wrong.", first->rival->number);
        append_repeats(out, same);
    }
    append_line(out, "    Why: %s.", ((const Finding *)findings->pdata[0])->reason);
    g_string_append_c(out, '\n');
}

/* Each has a diagram's `line` and `last_line`, and its `text` put right. */
static json_t *list_corrections(const Report *report) {
    json_t *list = json_array();
    g_autoptr(GPtrArray) groups = group_by(report->findings, offsetof(Finding, diagram), false);
    FOR_EACH_POINTER (const GPtrArray, findings, groups) {
        const ClaimedDiagram *diagram = ((const Finding *)findings->pdata[0])->diagram;
        g_autofree char *text = diagram ? correct_diagram(diagram, findings) : NULL;
        if (text)
            json_array_append_new(list,
                                  json_pack("{si si ss}", "line", diagram->first->number,
                                            "last_line", diagram->last->number, "text", text));
    }
    return list;
}

static void append_corrections(GString *out, const Report *report, const char *path) {
    json_auto_t *list = list_corrections(report);
    for (size_t i = 0; i < json_array_size(list); i++) {
        int first = 0, last = 0;
        const char *text = "";
        json_unpack(json_array_get(list, i), "{si si ss}", "line", &first, "last_line", &last,
                    "text", &text);
        append_line(out, "%s, lines %d to %d, corrected:", path, first, last);
        g_string_append_printf(out, "\n%s\n", text);
    }
}

/* Those that say the same are given once. */
static void append_omissions(GString *out, const GArray *omissions, const char *path) {
    for (unsigned i = 0, end; i < omissions->len; i = end) {
        const Omission *first = &g_array_index(omissions, Omission, i);
        g_autoptr(GString) lines = g_string_new(NULL);
        for (end = i; end < omissions->len && g_str_equal(first[end - i].text, first->text); end++)
            g_string_append_printf(lines, "%s%u", end > i ? ", " : "", first[end - i].line);
        append_line(out, "%s, line%s %s: %s.", path, end > i + 1 ? "s" : "", lines->str,
                    first->text);
    }
}

static const char *plural(unsigned count) {
    return count == 1 ? "" : "s";
}

char *report_text(const Report *report, const char *path, bool with_corrections) {
    GString *out = g_string_new(NULL);
    g_autoptr(GPtrArray) causes = group_by(report->findings, offsetof(Finding, cause), true);
    FOR_EACH_POINTER (const GPtrArray, findings, causes)
        append_cause(out, findings, path);
    if (with_corrections)
        append_corrections(out, report, path);
    append_omissions(out, report->unread, path);
    append_omissions(out, report->notes, path);
    g_autofree char *verdict =
        causes->len
            ? g_strdup_printf("%u mistake%s, in %u place%s", causes->len, plural(causes->len),
                              report->findings->len, plural(report->findings->len))
        : report->claims ? g_strdup_printf("No mistakes in the %u claim%s checked", report->claims,
                                           plural(report->claims))
                         : g_strdup("Nothing was checked");
    unsigned found = report->diagrams + report->unread->len;
    append_line(out, "%s: %u diagram%s found, %u read, %u held to a run. %s.", path, found,
                plural(found), report->diagrams, report->diagrams_run, verdict);
    return g_string_free(out, FALSE);
}

static json_t *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *findings_json(const Report *report) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *list = json_array();
    FOR_EACH_POINTER (const Finding, finding, report->findings) {
        void *cause = (void *)finding->cause;
        if (!g_hash_table_contains(numbers, cause))
            g_hash_table_insert(numbers, cause, GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
        g_autofree char *message = g_strdup_printf("%s: %s", finding->statement, finding->reason);
        json_t *step = finding_step(finding) ? json_integer(finding_step(finding)) : json_null();
        json_array_append_new(
            list, json_pack("{si so so so si}", "line", finding->line->number, "or_line",
                            finding->rival ? json_integer(finding->rival->number) : json_null(),
                            "step", step, "message", json_text(message), "cause",
                            GPOINTER_TO_INT(g_hash_table_lookup(numbers, cause))));
    }
    return list;
}

static json_t *omissions_json(const GArray *omissions) {
    json_t *list = json_array();
    FOR_EACH_IN (const Omission, omission, omissions)
        json_array_append_new(list, json_pack("{si so}", "line", omission->line, "message",
                                              json_text(omission->text)));
    return list;
}

char *report_json(const Report *report, const char *path, bool with_corrections) {
    json_auto_t *root = json_pack(
        "{so si si si si so so so}", "file", json_text(path), "claims", report->claims,
        "diagrams_found", report->diagrams + report->unread->len, "diagrams", report->diagrams,
        "diagrams_run", report->diagrams_run, "findings", findings_json(report), "unread",
        omissions_json(report->unread), "notes", omissions_json(report->notes));
    if (with_corrections)
        json_object_set_new(root, "corrected", list_corrections(report));
    g_autofree char *dumped = json_dumps(root, JSON_INDENT(2));
    return g_strconcat(dumped, "\n", NULL);
}
