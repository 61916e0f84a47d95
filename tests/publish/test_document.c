#include <string.h>

#include "publish/changes.h"
#include "publish/fill.h"
#include "publish/region.h"
#include "publish/template_escape.h"

#define OPEN "<!-- stackstep src=\"a.c\" -->"

static Document *parse(const char *text) {
    g_autoptr(GError) error = NULL;
    Document *document = document_parse("page.md", text, &error);
    g_assert_no_error(error);
    return document;
}

static Region *region_at(const Document *document, unsigned index) {
    g_assert_cmpuint(index, <, document->regions->len);
    return document->regions->pdata[index];
}

/* Fills every region with `made`, as if its example had been built. */
static char *fill(const char *text, const char *made, GError **error) {
    g_autoptr(Document) document = parse(text);
    for (unsigned i = 0; i < document->regions->len; i++) {
        Job *job = &region_at(document, i)->job;
        job->options = options_new();
        job->product = product_new();
        job->product->page = g_bytes_new(made, strlen(made));
        job->product->origin = g_strdup("1.2.3");
    }
    return document_fill(document, error);
}

static void test_stored_format_opens(void) {
    g_autoptr(Document) document = document_read("tests/publish/data/format-1.txt", NULL);
    g_assert_cmpuint(document->regions->len, ==, 3);
    for (unsigned i = 0; i < 3; i++) {
        g_assert_nonnull(region_at(document, i)->body);
        g_assert_false(region_is_edited(region_at(document, i)));
    }
    g_assert_cmpstr(region_at(document, 0)->origin, ==, "1a2b.3c4d.5e6f");
    g_autoptr(Document) page = document_read("tests/publish/data/format-1-page.txt", NULL);
    g_assert_false(region_is_edited(document_whole_page(page)));
    g_assert_cmpstr(marker_value(document_whole_page(page)->marker, "title"), ==, "a \"b\" -- c");
}

static void test_markers_as_people_type_them(void) {
    const char *pages[] = {"<!--stackstep src='a.c'-->", "<!--\tStackStep  SRC = a.c  -->  ",
                           "<!--\u00a0stackstep\u00a0ascii\u00a0src=\"a.c\"\u00a0-->"};
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autoptr(Document) document = parse(pages[i]);
        g_assert_cmpstr(marker_value(region_at(document, 0)->marker, "src"), ==, "a.c");
    }
}

static void test_code_is_text(void) {
    const char *pages[] = {
        "```\n" OPEN "\n```\n",
        "~~~~\n~~~\n" OPEN "\n~~~~\n",
        "> ```\n> " OPEN "\n> ```\n",
        "1. ```md\n   " OPEN "\n   ```\n",
        "text\n\n    " OPEN "\n",
        "Write `" OPEN "` or ``" OPEN "``.\n",
        "```\n<!-- stackstep:begin -->",
        "!!! note\n\n    ```\n    " OPEN "\n    ```\n",
        "\\" OPEN "\n",
        "<!-- stacksteps -->\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++) {
        g_autoptr(Document) document = parse(pages[i]);
        if (document->regions->len)
            g_error("a region was found in: %s", pages[i]);
    }
}

static void test_mistakes_name_their_line(void) {
    const char *cases[][2] = {
        {"\n" OPEN "\n<!-- stackstep:begin -->\ntext\n", "page.md:3: this stackstep:begin has no"},
        {OPEN "\n<!-- stackstep:begin -->\n" OPEN "\n<!-- /stackstep -->\n", "page.md:2: this s"},
        {"a\n\n<!-- /stackstep sum=1 -->\n", "page.md:3: this marker belongs to no region"},
        {OPEN "\nprose\n<!-- stackstep:begin -->\n", "page.md:3: this marker belongs"},
        {"<!-- stackstep src=\"a.c\"\n-->\n", "page.md:1: this marker does not end"},
        {"<!-- stackstep src=\"a.c -->\n", "page.md:1: the quote after src="},
        {"<!-- stackstep src=“a.c” -->\n", "page.md:1: src has curly quotes"},
        {"<!-- stackstep: --steps 3 -->\n", "page.md:1: cannot read the attributes"},
        {"See " OPEN "\n", "page.md:1: a region's marker needs a line"},
        {"<!-- stackstep value=x --> is x\n", "page.md:1: Markdown takes"},
        {OPEN "\n\n<!-- stackstep:page src=\"a.c\" sum=1 -->\n", "page.md:3: this marker belongs"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(document_parse("page.md", cases[i][0], &error));
        if (!g_str_has_prefix(error->message, cases[i][1]))
            g_error("%s gave: %s", cases[i][0], error->message);
    }
}

/* What stands before and after a marker, in pages as people save them. */
static const char *const surroundings[][2] = {
    {"", ""},
    {"\xef\xbb\xbf", "\r\nend"},
    {"caf\xe9  \r\n\r\n", "  \r\n\r\nmixed\nends\r\n"},
    {"old\r\r", "\rMac\r"},
    {"> quote\n>\n> ", "\n> more\n"},
    {"1. item\n\n   ", "\n2. next\n"},
    {"- ", "\n- next\n"},
    {"-\titem\n\n\t", "\n"},
    {"!!! note\n\n    ", "\n"},
    {"> ```\n> unclosed\n", "\n"},
    {"```c\nint x;\n```\n", "\n```\ncode\n```\n"},
};

static void test_only_regions_change(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(surroundings); i++) {
        const char *before = surroundings[i][0], *after = surroundings[i][1];
        g_autofree char *start = g_strconcat(before, OPEN, NULL);
        g_autofree char *page = g_strconcat(start, after, NULL);
        g_autofree char *first = fill(page, "one\n\n```c\n<!-- /stackstep -->\n```\n", NULL);
        g_assert_nonnull(strstr(first, "one"));
        g_autofree char *second = fill(first, "two\n", NULL);
        g_autofree char *direct = fill(page, "two\n", NULL);
        g_autofree char *again = fill(second, "two\n", NULL);
        g_assert_true(g_str_has_prefix(second, start));
        g_assert_true(g_str_has_suffix(second, after + strspn(after, " ")));
        g_assert_cmpstr(second, ==, direct);
        g_assert_cmpstr(second, ==, again);
    }
}

static void test_line_ends_and_margins(void) {
    g_autofree char *filled = fill("> " OPEN "\r\n", "a\n\nb\n", NULL);
    g_assert_true(g_str_has_prefix(filled, "> " OPEN "\r\n> <!-- stackstep:begin -->\r\n>\r\n"
                                           "> a\r\n>\r\n> b\r\n>\r\n> <!-- stackstep:made"));
}

static void test_values_in_a_sentence(void) {
    g_autofree char *filled =
        fill("A <!-- stackstep value=x -->, b {/* stackstep value=y */}.\n", "5", NULL);
    g_assert_cmpstr(filled, ==,
                    "A <!-- stackstep value=x -->`5`<!-- /stackstep sum=07dc7ac1ff -->, "
                    "b {/* stackstep value=y */}`5`{/* /stackstep sum=07dc7ac1ff */}.\n");
}

static void test_text_that_breaks_markers_is_refused(void) {
    g_autoptr(GError) error = NULL;
    g_assert_null(fill(OPEN "\n", "```\nopen fence\n", &error));
    g_assert_nonnull(strstr(error->message, "would break"));
}

static void test_attributes_survive_a_comment(void) {
    const char *value = "f(n-->0, \"*/}\", '{{%', &x) &amp; é\n";
    g_autoptr(GString) attributes = g_string_new(NULL);
    marker_append_attribute(attributes, "entry", value);
    g_assert_null(strpbrk(attributes->str, "{*>\n"));
    g_assert_null(strstr(attributes->str, "--"));
    g_autofree char *line = marker_format(MARKER_PAGE, STYLE_HTML, attributes->str);
    g_autoptr(RegionMarker) marker = marker_parse(line, NULL);
    g_assert_cmpstr(marker_value(marker, "entry"), ==, value);
}

static void test_regions_continue_the_example_above(void) {
    g_autoptr(Document) document =
        parse("```c\nint a;\n```\n<!-- stackstep O=2 steps=3 ascii -->\n\n"
              "It is <!-- stackstep value=x -->.\n\n<!-- stackstep -->\n\n"
              "```C\nint b;\n```\n\n<!-- stackstep -->\n");
    g_autoptr(Options) base = options_new();
    g_assert_true(regions_resolve(document, base, NULL));
    const Options *value = region_at(document, 1)->job.options;
    const Options *next = region_at(document, 2)->job.options;
    const Options *other = region_at(document, 3)->job.options;
    g_assert_cmpstr(value->plan.steps, ==, "3");
    g_assert_cmpstr(next->build.source_text, ==, "int a;\n");
    g_assert_cmpstr(next->build.optimize, ==, "2");
    g_assert_true(!next->plan.steps && !next->view.ascii && next->product.part == PART_STEPS);
    g_assert_cmpstr(other->build.source_text, ==, "int b;\n");
    g_assert_null(other->build.optimize);
}

static void test_shield_follows_front_matter(void) {
    g_autoptr(GString) shielded = g_string_new("---\ntitle: a\n---\n{{1}}");
    template_escape_markdown(shielded, NULL, false);
    g_assert_cmpstr(shielded->str, ==,
                    "---\ntitle: a\n---\n<!-- {% raw %} -->\n\n{{1}}\n\n<!-- {% endraw %} -->");
}

static void test_changes_in_words(void) {
    g_autoptr(GPtrArray) changes =
        changes_in_words("### Step 7 — `mov eax, 0x1` [0x401000]\n"
                         "│ 0x7ffcfffc [ a[0]=5   rbp-0x4 ] │        rax : 1\n"
                         "│ 0x7ffcfff8 [ y=7      rbp-0x8 ] │ ← rsp  rbp : 0x7ffd0000\n"
                         "### Step 8 — `ret` [0x401005]\n"
                         "│ 0x7ffcfff8 [ y=7      rbp-0x8 ] │\n",
                         "### Step 7 — `mov eax, 0x2` [0x401004]\n"
                         "│ 0x7ffcfffc [ a[0]=6   rbp-0x4 ] │        rax : 2\n"
                         "│ 0x7ffcfff4 [ y=7      rbp-0xc ] │ ← rsp  rbp : 0x7ffd0000\n"
                         "### Step 8 — `ret` [0x401009]\n"
                         "│ 0x7ffcfff4 [ y=7      rbp-0xc ] │\n",
                         false, 7);
    g_ptr_array_add(changes, NULL);
    g_autofree char *all = g_strjoinv("\n", (char **)changes->pdata);
    g_assert_cmpstr(all, ==,
                    "step 7: `a[0]` changed from `5` to `6`\n"
                    "step 7: `y` moved from `rbp-0x8` to `rbp-0xc`\n"
                    "step 7: `mov eax, 0x1` became `mov eax, 0x2`\n"
                    "step 7: `rax` changed from `1` to `2`");
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/document/stored-format-opens", test_stored_format_opens);
    g_test_add_func("/document/as-typed", test_markers_as_people_type_them);
    g_test_add_func("/document/code-is-text", test_code_is_text);
    g_test_add_func("/document/mistakes-name-their-line", test_mistakes_name_their_line);
    g_test_add_func("/document/only-regions-change", test_only_regions_change);
    g_test_add_func("/document/line-ends-and-margins", test_line_ends_and_margins);
    g_test_add_func("/document/values-in-a-sentence", test_values_in_a_sentence);
    g_test_add_func("/document/breaking-text", test_text_that_breaks_markers_is_refused);
    g_test_add_func("/document/attributes-survive", test_attributes_survive_a_comment);
    g_test_add_func("/document/example-above", test_regions_continue_the_example_above);
    g_test_add_func("/document/shield", test_shield_follows_front_matter);
    g_test_add_func("/document/changes-in-words", test_changes_in_words);
    return g_test_run();
}
