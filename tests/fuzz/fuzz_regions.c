/* A page with regions: whatever parses must resolve without a crash, and once filled must read back
 * as current. */
#include <string.h>

#include "fuzz/harness.h"
#include "publish/changes.h"
#include "publish/fill.h"
#include "publish/region.h"

static char *fill(const char *text) {
    static const char made[] = "made {{1}}";
    g_autoptr(Document) document = document_parse("page.md", text, NULL);
    g_autoptr(Options) base = fuzz_options();
    if (!document || document_whole_page(document) || !regions_resolve(document, base, NULL))
        return NULL;
    for (unsigned i = 0; i < document->regions->len; i++) {
        Job *job = &((Region *)document->regions->pdata[i])->job;
        job->product = product_new();
        job->product->page = g_bytes_new_static(made, strlen(made));
        job->product->origin = g_strdup("1.2.3");
    }
    return document_fill(document, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_autofree char *once = fill(text);
    if (!once)
        return 0;
    g_autofree char *twice = fill(once);
    g_assert_cmpstr(once, ==, twice);
    g_ptr_array_unref(changes_in_words(text, once, size % 2, 1));
    return 0;
}
