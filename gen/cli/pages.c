#include "cli/pages.h"

#include <string.h>

#include "base/error.h"
#include "base/path.h"
#include "base/project.h"
#include "cli/cli.h"
#include "publish/depfile.h"
#include "publish/region.h"

#define MARKDOWN_EXTENSIONS "md markdown mdx qmd rmd"

static void page_free(void *data) {
    Page *page = data;
    g_free(page->path);
    g_clear_pointer(&page->document, document_free);
    g_clear_error(&page->error);
    g_free(page);
}

GPtrArray *pages_new(void) {
    return g_ptr_array_new_with_free_func(page_free);
}

static Page *add_page(GPtrArray *pages, const char *path) {
    Page *page = g_new0(Page, 1);
    page->path = g_strdup(path);
    g_ptr_array_add(pages, page);
    return page;
}

Page *pages_add_text(GPtrArray *pages, const char *path, const char *text) {
    Page *page = add_page(pages, path);
    page->document = document_parse(path, text, &page->error);
    /* A filter leaves a generated page as it is. */
    if (page->document && document_whole_page(page->document))
        g_ptr_array_set_size(page->document->regions, 0);
    return page;
}

/* Not an index, which has no example, nor the HTML that another tool made of a Markdown page. */
static bool has_work(const Document *document) {
    const Region *whole = document_whole_page(document);
    if (!whole)
        return document->regions->len > 0;
    return marker_value(whole->marker, "src") && (marker_value(whole->marker, "format") ||
                                                  !path_has_extension(document->path, "html htm"));
}

static void add_file(GPtrArray *pages, GHashTable *seen, const char *path) {
    if (!g_hash_table_add(seen, path_real(path)))
        return;
    Page *page = add_page(pages, path);
    page->document = document_read(path, &page->error);
    if (page->document && !has_work(page->document))
        g_ptr_array_remove_index(pages, pages->len - 1);
}

/* Markdown that is not text may hold a region, so it is kept and gets its error. */
static bool may_have_work(const char *path) {
    if (!path_has_extension(path, MARKDOWN_EXTENSIONS " " DOCUMENT_MARKUP_EXTENSIONS))
        return false;
    g_autofree char *text = document_read_text(path, NULL);
    return text ? strcasestr(text, "stackstep") != NULL
                : path_has_extension(path, MARKDOWN_EXTENSIONS);
}

static void add_found(GPtrArray *pages, GHashTable *seen, GPtrArray *found) {
    for (unsigned i = 0; i < found->len; i++)
        if (may_have_work(found->pdata[i]))
            add_file(pages, seen, found->pdata[i]);
    g_ptr_array_unref(found);
}

GPtrArray *pages_find(const Options *options, GError **error) {
    g_autoptr(GPtrArray) pages = pages_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!options->build.inputs[0])
        add_found(pages, seen, project_files(options->paths.root));
    for (char **path = options->build.inputs; *path; path++) {
        if (g_file_test(*path, G_FILE_TEST_IS_DIR))
            add_found(pages, seen, project_walk(*path));
        else
            add_file(pages, seen, *path);
    }
    if (pages->len)
        return g_steal_pointer(&pages);
    g_autofree char *paths = g_strjoinv(", ", options->build.inputs);
    error_set(error,
              "found no region and no generated page in %s; a region is a line such as "
              "<!-- stackstep src=\"add.c\" -->",
              *paths ? paths : options->paths.root);
    return NULL;
}

void pages_build(GPtrArray *pages, const Options *options, PinPolicy pins) {
    g_autoptr(Options) shared = cli_shared_options(options);
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (unsigned i = 0; i < pages->len; i++) {
        Page *page = pages->pdata[i];
        if (page->error || !regions_resolve(page->document, shared, &page->error))
            continue;
        for (unsigned j = 0; j < page->document->regions->len; j++)
            g_ptr_array_add(jobs, &((Region *)page->document->regions->pdata[j])->job);
    }
    cli_run_jobs(jobs, options, pins);
    for (unsigned i = 0; i < pages->len; i++) {
        Page *page = pages->pdata[i];
        if (!page->error)
            regions_built(page->document, &page->error);
    }
}

void page_warn(const Page *page) {
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < page->document->regions->len; i++) {
        const Region *region = page->document->regions->pdata[i];
        char *warnings = region->job.product->warnings;
        g_autofree char *placed = region_place_message(page->document, region, warnings);
        if (g_hash_table_add(said, warnings))
            cli_warn(placed);
    }
}

void page_append_rule(GString *depfile, const Page *page) {
    g_autoptr(GPtrArray) products = g_ptr_array_new();
    for (unsigned i = 0; i < page->document->regions->len; i++)
        g_ptr_array_add(products, ((Region *)page->document->regions->pdata[i])->job.product);
    depfile_append(depfile, page->path, products);
}
