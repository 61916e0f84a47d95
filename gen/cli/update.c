/* stackstep update: refreshes regions in place. */
#include "base/error.h"
#include "cli/cli.h"
#include "cli/output.h"
#include "cli/pages.h"
#include "publish/fill.h"

static bool check_unedited(const Document *document, GError **error) {
    for (unsigned i = 0; i < document->regions->len; i++) {
        const Region *region = document->regions->pdata[i];
        if (region_state(document, region) == REGION_EDITED)
            return error_set(error,
                             "%s:%u: the generated text was edited by hand; move the edit "
                             "out of it, or give --force to discard it",
                             document->path, region->line);
    }
    return true;
}

/* The author may have saved it while its examples were being built. */
static bool check_unchanged(const Document *document, GError **error) {
    g_autofree char *present = document_read_text(document->path, error);
    return present &&
           (g_str_equal(present, document->text) ||
            error_set(error, "%s changed during the update; run it again", document->path));
}

static bool update_page(const Page *page, bool force, GError **error) {
    const Document *document = page->document;
    if (!force && !check_unedited(document, error))
        return false;
    g_autofree char *text = document_fill(document, error);
    if (!text)
        return false;
    g_autoptr(GPtrArray) files = output_files_new();
    for (unsigned i = 0; i < document->regions->len; i++)
        output_take_pins(files, ((Region *)document->regions->pdata[i])->job.product);
    if (g_str_equal(text, document->text))
        return output_write(files, error);
    output_add_text(files, page->path, text);
    g_autofree char *news = g_strdup_printf("updated %s\n", page->path);
    if (!check_unchanged(document, error) || !output_write(files, error))
        return false;
    page_warn(page);
    return cli_print(news, error);
}

static bool fills_cut_short_run(const Document *document) {
    for (unsigned i = 0; i < document->regions->len; i++) {
        const Region *region = document->regions->pdata[i];
        if (region->job.product->cut_short && region_state(document, region) != REGION_CURRENT)
            return true;
    }
    return false;
}

int command_update(const Options *options, GError **error) {
    g_autoptr(GPtrArray) pages = pages_find(options, error);
    if (!pages)
        return EXIT_BAD;
    pages_build(pages, options, PINS_KEEP);
    g_autoptr(GString) rules = g_string_new(NULL);
    bool failed = false, cut_short = false;
    for (unsigned i = 0; i < pages->len; i++) {
        Page *page = pages->pdata[i];
        if (page->error || !update_page(page, options->command.force, &page->error)) {
            cli_report(page->error);
            failed = true;
            continue;
        }
        cut_short |= fills_cut_short_run(page->document);
        page_append_rule(rules, page);
    }
    if (failed || (options->command.depfile &&
                   !output_write_report(options->command.depfile, rules->str, SIGNED_RULES, error)))
        return EXIT_BAD;
    return cut_short ? EXIT_CUT_SHORT : EXIT_DONE;
}
