/* A page for audit: its claims are read, held to each other and to a listing that gives its bytes,
 * and reported with corrections. */
#include "audit/audit.h"
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_hide_tools();
    g_autofree char *text = fuzz_text(data, size);
    if (!text)
        return 0;
    g_autoptr(Options) options = fuzz_options();
    g_autoptr(Claims) claims = claims_read(text);
    g_autoptr(Report) report = report_new();
    g_autoptr(GPtrArray) redrawings = redrawings_find(claims, "page.md", text, options, report);
    audit_claims(claims, redrawings, options, report, NULL);
    g_autofree char *output = (size % 2 ? report_json : report_text)(report, "page.md", true);
    g_assert_true(g_utf8_validate(output, -1, NULL));
    return 0;
}
