/* stackstep mdbook: reads mdBook's [context, book], and writes the book with its regions filled. */
#include <jansson.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/path.h"
#include "cli/cli.h"
#include "cli/pages.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct {
    char *folder;
    GPtrArray *pages;    /* Document */
    GPtrArray *chapters; /* json_t, one for each page */
} Book;

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* An item may also be a separator, a part's title, or a draft, which has no file. */
static void collect(Book *book, const json_t *items) {
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *chapter = json_object_get(json_array_get(items, i), "Chapter");
        const char *source = text_at(chapter, "source_path");
        const char *content = text_at(chapter, "content");
        if (source && content) {
            g_autofree char *whole = g_build_filename(book->folder, source, NULL);
            g_autofree char *path = path_from(".", whole);
            pages_add_text(book->pages, path, content);
            g_ptr_array_add(book->chapters, chapter);
        }
        collect(book, json_object_get(chapter, "sub_items"));
    }
}

static bool fill_chapters(const Book *book) {
    bool filled = true;
    for (unsigned i = 0; i < book->pages->len; i++) {
        g_autofree char *text = page_fill_or_report(book->pages->pdata[i]);
        if (text)
            json_object_set_new(book->chapters->pdata[i], "content", json_string(text));
        filled &= text != NULL;
    }
    return filled;
}

static int preprocess(const json_t *context, json_t *content, const Options *options,
                      GError **error) {
    const json_t *settings = json_object_get(json_object_get(context, "config"), "book");
    const char *source = text_at(settings, "src");
    g_autofree char *folder = g_canonicalize_filename(text_at(context, "root"), NULL);
    g_autofree char *chapters_folder = g_canonicalize_filename(source ? source : "src", folder);
    g_autoptr(GPtrArray) pages = pages_new();
    g_autoptr(GPtrArray) chapters = g_ptr_array_new();
    Book book = {chapters_folder, pages, chapters};
    collect(&book, json_object_get(content, "items"));
    collect(&book, json_object_get(content, "sections")); /* mdBook 0.4's name for them */
    pages_build(pages, options, PINS_READ);
    if (!fill_chapters(&book))
        return EXIT_BAD;
    g_autofree char *text = json_dumps(content, JSON_COMPACT);
    return cli_print(text, error) ? EXIT_DONE : EXIT_BAD;
}

int command_mdbook(const Options *options, GError **error) {
    if (g_strcmp0(options->build.inputs[0], "supports") == 0)
        return EXIT_DONE; /* what it writes is Markdown, which every renderer takes */
    g_autofree char *input = cli_read_stdin(error);
    if (!input)
        return EXIT_BAD;
    g_autoptr(json_t) message = json_loads(input, 0, NULL);
    const json_t *context = json_array_get(message, 0);
    json_t *content = json_array_get(message, 1);
    if (text_at(context, "root") && json_is_object(content))
        return preprocess(context, content, options, error);
    error_set(error, "stdin does not hold a book; let mdBook run this, from "
                     "[preprocessor.stackstep] in book.toml");
    return EXIT_BAD;
}
