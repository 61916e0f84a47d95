/* stackstep filter: a page from stdin to stdout, with its regions filled. */
#include "base/error.h"
#include "cli/cli.h"
#include "cli/output.h"
#include "cli/pages.h"

int command_filter(const Options *options, GError **error) {
    if (options->build.inputs[0]) {
        error_set(error, "filter reads stdin; write `stackstep filter --source PAGE < PAGE`");
        return EXIT_BAD;
    }
    g_autofree char *input = cli_read_stdin(error);
    if (!input)
        return EXIT_BAD;
    g_autoptr(GPtrArray) pages = pages_new();
    const Document *page =
        pages_add_text(pages, options->command.source ? options->command.source : "stdin", input);
    pages_build(pages, options, PINS_READ);
    g_autofree char *text = page_fill_or_report(page);
    if (!text)
        return EXIT_BAD;
    g_autoptr(GString) rule = g_string_new(NULL);
    page_append_rule(rule, page);
    bool done = !options->command.depfile ||
                output_write_report(options->command.depfile, rule->str, SIGNED_TEXT, error);
    return done && cli_print(text, error) ? EXIT_DONE : EXIT_BAD;
}
