/* Statements: how each kind is worded, and what a step's sentences claim. */
#include <string.h>

#include "explain/narrator.h"
#include "explain/wording.h"
#include "support/example.h"

static void expect_words(const Statement *statement, const char *prose, const char *plain) {
    g_autoptr(Templates) templates = templates_load(NULL, NULL);
    g_auto(Pool) pool = pool_new();
    Wording wording = {.templates = templates};
    g_assert_cmpstr(statement_text(&pool, &wording, statement, AS_PROSE), ==, prose);
    g_assert_cmpstr(statement_text(&pool, &wording, statement, AS_PLAIN), ==,
                    plain ? plain : prose);
}

static void test_users_text(void) {
    g_auto(Pool) pool = pool_new();
    const Statement *name = say_name(&pool, "*{{name}}*");
    expect_words(SAY(&pool, PHRASE_NAME_OLD, {"name", name}), "the old `*{{name}}*`",
                 "the old *{{name}}*");
    expect_words(say_code(&pool, say_bracketed(&pool, say_name(&pool, "`"))), "`` (`) ``", "(`)");
    expect_words(say_words(&pool, "a <b>"), "a \\<b\\>", "a <b>");
}

static void test_grammar(void) {
    g_auto(Pool) pool = pool_new();
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    const uint64_t numbers[] = {3, 11, 21, 112, 1002, 6, 7};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        statements_add(items, say_ordinal(&pool, numbers[i]));
    expect_words(say_list(&pool, items), "third, 11th, 21st, 112th, 1,002nd and 2 more", NULL);
    const Statement *one = say_count(&pool, 1, UNIT_BYTE);
    expect_words(
        SENTENCES(&pool, one, NULL, say_markup(&pool, ""), say_count(&pool, 3000, UNIT_STEP)),
        "1 byte 3,000 steps", NULL);
    expect_words(say_capitalized(&pool, say_ordinal(&pool, 1)), "First", NULL);
}

static void test_choices(void) {
    g_auto(Pool) pool = pool_new();
    const Statement *yes = say_markup(&pool, "yes"), *no = say_markup(&pool, "no");
    const Statement *wide = say_name(&pool, "日本"); /* four columns */
    expect_words(say_if_fits(&pool, wide, 4, yes, no), "yes", NULL);
    expect_words(say_if_fits(&pool, wide, 3, yes, no), "no", NULL);
    Value address = value_hex(16);
    expect_words(say_if_alike(&pool, say_address(&pool, 16), say_value(&pool, &address), yes, no),
                 "yes", NULL);
    expect_words(say_if_alike(&pool, say_address(&pool, 17), say_value(&pool, &address), yes, no),
                 "no", NULL);
}

/* Lists each claim as "[x 5 before]". */
static void walk(const Statement *statement, GString *list) {
    const Claim *claim = statement && statement->kind == STATEMENT_CLAIM ? statement->claim : NULL;
    if (claim && claim->value.kind == VALUE_INTEGER) {
        const char *name = claim->place.path ? claim->place.path->name : "register";
        g_string_append_printf(list, "[%s %d %s]", claim->passed ? "passed" : name,
                               (int)claim->value.bits, claim->when.is_after ? "after" : "before");
    }
    for (unsigned i = 0; statement && i < statement->part_count; i++)
        walk(statement->parts[i].statement, list);
}

static void test_claims(gconstpointer flags) {
    g_autoptr(Run) run = example_run("example.c",
                                     "int add(int x, int y) { return x + y; }\n"
                                     "int main(void) {\n int a = 5, b = 1;\n b = add(a, 7);\n if "
                                     "(b > a)\n  b = -b;\n return 0;\n}\n",
                                     flags);
    g_autoptr(Meanings) meanings = meanings_new(run->image);
    g_autoptr(Narrator) narrator = narrator_new(run->analysis, meanings, false);
    g_autoptr(GString) list = g_string_new(NULL);
    for (StepNumber step = 1; step <= run->trace->step_count; step++) {
        narrator_approach(narrator, step);
        walk(narrator_tell(narrator, step)->sentences, list);
    }
    const char *const expected[] = {
        "[a 5 after]",                        /* a store */
        "[register 5 after][a 5 before]",     /* a load */
        "[passed 5 before][passed 7 before]", /* arguments */
        "[passed 12 before]",                 /* a result */
        "[b 12 after][register 12 before]",
        "[b 1 before]", /* a store, and what it replaced */
    };
    g_test_message("%s", list->str);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_nonnull(strstr(list->str, expected[i]));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/statement/users-text", test_users_text);
    g_test_add_func("/statement/grammar", test_grammar);
    g_test_add_func("/statement/choices", test_choices);
    g_test_add_data_func("/statement/claims/x86-64", "", test_claims);
    g_test_add_data_func("/statement/claims/i386", "--arch i386", test_claims);
    g_test_add_data_func("/statement/claims/arm64", "--arch arm64", test_claims);
    return g_test_run();
}
