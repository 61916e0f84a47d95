/* The reader on its own: what it takes from one line, and that no text can hurt it. */
#include <string.h>

#include "audit/audit.h"
#include "base/limits.h"
#include "base/text.h"

/* A box that gives the line its context. */
static Claims *read_in_box(const char *line) {
    g_autofree char *text = g_strdup_printf("0x7ff8 | return address | rbp+8\n%s\n", line);
    Claims *claims = claims_read(text);
    g_assert_cmpuint(claims->diagrams->len, ==, 1);
    return claims;
}

static void test_rows(void) {
    static const struct {
        const char *line, *name, *value;
        uint64_t address;
        int64_t offset;
    } cases[] = {
        {"│ 0x7fe0 [ x=5 rbp-0x4 ] │ ← rsp edi : 7", "x", "5", 0x7fe0, -4},
        {"0x7fe0 | int total = -12 | [rbp - 16]", "total", "-12", 0x7fe0, -16},
        {"7FE0h: | p = &a[2] | -0x18(%rbp)", "p", "a[2]", 0x7fe0, -24},
        {"0x7fe0 | c = '|' | rbp−1", "c", "'|'", 0x7fe0, -1},
        {"0x7fe0 | s=\"rbp-4 <- rsp\" | rbp-8", "s", "\"rbp-4 <- rsp\"", 0x7fe0, -8},
        {"0x7fe0 | n | 42 | rbp-8", "n", "42", 0x7fe0, -8},
        {"0x7fe0 | local var 1 | rbp-8", NULL, NULL, 0x7fe0, -8},
        {"0x7fe0 | buf (16 bytes) | rbp-0x20", "buf", NULL, 0x7fe0, -32},
        {"0x7f..e0 | far | rbp-8", "far", NULL, 0, -8},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Claims) claims = read_in_box(cases[i].line);
        const ClaimedRow *row =
            &g_array_index(((ClaimedDiagram *)claims->diagrams->pdata[0])->rows, ClaimedRow, 1);
        const RowPosition *address = row_position(row, BASE_ADDRESS);
        g_assert_cmpstr(row->name, ==, cases[i].name);
        g_assert_cmpstr(row->value.text, ==, cases[i].value);
        g_assert_cmphex(address ? address->value : 0, ==, cases[i].address);
        g_assert_cmpint(row_position(row, BASE_FRAME)->value, ==, cases[i].offset);
    }
}

static void test_markers_and_registers(void) {
    static const struct {
        const char *line;
        unsigned markers, registers;
    } cases[] = {
        {"0x7ff0 | x | ← rbp, rsp rax : 7", 2, 1},
        {"0x7ff0 | x | ← rbp rsp : 0x7fe0", 1, 1},
        {"0x7ff0 | x | <-- RSP = 0x7ff0", 1, 1},
        {"0x7ff0 | x | <- stack pointer (top of stack)", 1, 0},
        {"%rsp --> 0x7ff0 | x |", 1, 0},
        {"0x7ff0 | x | rip : 0x401151 ← mov rbp, rsp", 0, 1},
        {"0x7ff0 | x | <- rsp before the call", 0, 0},
        {"0x7ff0 | x | <- edi", 0, 0},
        {"0x7ff0 | saved rbp = 0x8000 |", 0, 0},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Claims) claims = read_in_box(cases[i].line);
        const ClaimedDiagram *diagram = claims->diagrams->pdata[0];
        const ClaimedRow *row = &g_array_index(diagram->rows, ClaimedRow, 1);
        g_assert_cmpuint(!!row_marker(row, BASE_STACK) + !!row_marker(row, BASE_FRAME), ==,
                         cases[i].markers);
        g_assert_cmpuint(diagram->registers->len, ==, cases[i].registers);
    }
}

static void audit_text(const char *text, const Options *options) {
    g_autoptr(Claims) claims = claims_read(text);

    g_autoptr(Report) report = report_new();
    g_autoptr(GPtrArray) redrawings = g_ptr_array_new();
    g_assert_true(audit_claims(claims, redrawings, options, report, NULL));
    g_autofree char *output = report_text(report, "page", true);
    g_autofree char *json = report_json(report, "page", true);
    g_assert_true(g_utf8_validate(output, -1, NULL));
    g_assert_true(g_str_has_suffix(json, "}\n"));
    g_assert_true(report->claims || !report->findings->len);
}

static void splice(GString *text, const GPtrArray *pages, GRand *random) {
    static const char *const pieces[] = {"|",
                                         "\n",
                                         "\n\n",
                                         "←",
                                         "->",
                                         "[",
                                         "]",
                                         "(",
                                         ")",
                                         "\"",
                                         "'",
                                         "=",
                                         ":",
                                         "0x",
                                         "-",
                                         "...",
                                         " ",
                                         "rbp",
                                         "rsp",
                                         "+--+ +--+",
                                         "<",
                                         "&",
                                         "```",
                                         "`",
                                         "0xffffffffffffffff",
                                         "-0x8000000000000000",
                                         "Step 0 ",
                                         "<pre>",
                                         "\\",
                                         "\t"};
    const char *other = pages->pdata[g_rand_int_range(random, 0, (int)pages->len)];
    gssize at = g_rand_int_range(random, 0, (int)text->len + 1);
    size_t from = g_rand_int_range(random, 0, (int)strlen(other)),
           length = g_rand_int_range(random, 1, 80);
    int choice = g_rand_int_range(random, 0, 3);
    if (choice == 0)
        g_string_erase(text, at, (gssize)MIN(length / 4, text->len - at));
    else if (choice == 1)
        g_string_insert_len(text, at, other + from, (gssize)strnlen(other + from, length));
    else
        g_string_insert(text, at, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
}

static void add_pages(GPtrArray *pages, const char *folder) {
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(names));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_ptr_array_add(pages, text_read_file(path, LIMIT_PAGE_SIZE, NULL));
    }
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void scramble(const char *page, const GPtrArray *pages, GRand *random, unsigned count) {
    g_autoptr(Options) options = options_new();
    options->paths.unconfined = true;
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(GString) text = g_string_new(page);
        for (int edits = g_rand_int_range(random, 1, 20); edits > 0; edits--)
            splice(text, pages, random);
        g_autofree char *valid = g_utf8_make_valid(text->str, -1);
        audit_text(valid, options);
    }
}

/* `-m slow` runs it thirty times as long. */
static void test_scrambled_pages(void) {
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    add_pages(pages, "tests/audit/data/wrong");
    add_pages(pages, "tests/audit/data/loose");
    add_pages(pages, "tests/audit/data/runs");
    add_pages(pages, "tests/audit/data/styles");
    g_ptr_array_sort(pages, compare_texts);
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (unsigned i = 0; i < pages->len; i++)
        scramble(pages->pdata[i], pages, random, g_test_slow() ? 120 : 4);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/audit/reader/rows", test_rows);
    g_test_add_func("/audit/reader/markers-and-registers", test_markers_and_registers);
    g_test_add_func("/audit/reader/scrambled-pages", test_scrambled_pages);
    return g_test_run();
}
