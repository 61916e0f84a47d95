/* stackstep check: changes nothing, and fails if a page no longer matches its examples. */
#include "cli/cli.h"
#include "cli/output.h"
#include "cli/pages.h"
#include "publish/verdict.h"

static GPtrArray *judge(const GPtrArray *pages) {
    GPtrArray *verdicts = g_ptr_array_new_with_free_func((GDestroyNotify)verdict_free);
    for (unsigned i = 0; i < pages->len; i++) {
        const Page *page = pages->pdata[i];
        if (page->error)
            g_ptr_array_add(verdicts, verdict_on_error(page->path, page->error));
        for (unsigned j = 0; !page->error && j < page->document->regions->len; j++)
            g_ptr_array_add(verdicts,
                            verdict_on_region(page->document, page->document->regions->pdata[j]));
    }
    return verdicts;
}

static void append_verdict(GString *report, const Verdict *verdict, const Options *options) {
    if (verdict->kind == VERDICT_PASSED)
        return;
    g_autofree char *text = verdict_as_text(verdict);
    if (verdict->kind == VERDICT_ERROR)
        cli_warn(text);
    else
        g_string_append(report, text);
    if (options->command.github || g_strcmp0(g_getenv("GITHUB_ACTIONS"), "true") == 0) {
        g_autofree char *annotation = verdict_as_annotation(verdict, options->paths.root);
        g_string_append(report, annotation);
    }
}

int command_check(const Options *options, GError **error) {
    g_autoptr(GPtrArray) pages = pages_find(options, error);
    if (!pages)
        return EXIT_BAD;
    pages_build(pages, options, PINS_READ);
    g_autoptr(GPtrArray) verdicts = judge(pages);
    g_autoptr(GString) report = g_string_new(NULL);
    unsigned counts[VERDICT_ERROR + 1] = {0};
    for (unsigned i = 0; i < verdicts->len; i++) {
        const Verdict *verdict = verdicts->pdata[i];
        counts[verdict->kind]++;
        append_verdict(report, verdict, options);
    }
    unsigned checked = counts[VERDICT_PASSED] + counts[VERDICT_FAILED];
    unsigned read = pages->len - counts[VERDICT_ERROR];
    if (checked)
        g_string_append_printf(report, "%u of %u region%s in %u page%s up to date\n",
                               counts[VERDICT_PASSED], checked, checked == 1 ? "" : "s", read,
                               read == 1 ? "" : "s");
    g_autofree char *junit = options->command.junit ? verdicts_as_junit(verdicts) : NULL;
    if ((junit && !output_write_report(options->command.junit, junit, SIGNED_JUNIT, error)) ||
        !cli_print(report->str, error))
        return EXIT_BAD;
    return counts[VERDICT_ERROR] ? EXIT_BAD : counts[VERDICT_FAILED] ? EXIT_FOUND : EXIT_DONE;
}
