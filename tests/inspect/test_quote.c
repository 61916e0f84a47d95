#include "inspect/quote.h"
#include "support/example.h"

static const char program[] = "struct pair { int low, high; };\n"
                              "int calls;\n"
                              "int scale(int x, int *by) {\n"
                              "    calls++;\n"
                              "    return x * *by;\n"
                              "}\n"
                              "int main(void) {\n"
                              "    int x = -5, a[3] = {7, 8, 9}, later;\n"
                              "    struct pair p = {1, 2};\n"
                              "    later = scale(p.high + 4, &x);\n"
                              "    return later + a[0];\n"
                              "}\n";

static char *quoted(const Run *run, const char *selector, const char *what, GError **error) {
    QuoteInputs inputs = {run->analysis, builtin_templates(), &options_of(run)->plan,
                          &options_of(run)->view};
    g_autoptr(Quote) quote = quote_new(&inputs, selector, what, error);
    return quote ? quote_text(builtin_templates(), quote) : NULL;
}

static void test_values(void) {
    static const char *const cases[][3] = {
        {"scale:ready", "x", "6"},
        {"scale:ready", " main.x ", "-5"},
        {"scale:ready", "a[2]", "9"},
        {"scale:ready", "main.p.high", "2"},
        {"scale:ready", "p", "{low=1, high=2}"},
        {"scale:ready", "%EDI", "6"},
        {"scale:return", "calls", "1"},
        {"scale:return", "eax", "-30"},
        {"scale:enter", "pc", "0x401000"},
        {"1", "rsp", "0x7ffd0000"},
        {"5", "step", "5"},
    };
    g_autoptr(Run) run = example_run("a.c", program, "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *text = quoted(run, cases[i][0], cases[i][1], &error);
        g_assert_no_error(error);
        g_assert_cmpstr(text, ==, cases[i][2]);
    }
    g_autofree char *array = quoted(run, "scale:ready", "&a", NULL);
    g_autofree char *element = quoted(run, "scale:ready", "&main.a[2]", NULL);
    g_assert_cmpuint(g_ascii_strtoull(element, NULL, 16), ==,
                     g_ascii_strtoull(array, NULL, 16) + 8);
}

static void test_refusals(void) {
    static const char *const cases[][3] = {
        {"scale", "x", "needs one"},
        {"nothing", "x", "no such function"},
        {"scale:ready", "y", "no register"},
        {"scale:ready", "", "no register"},
        {"scale:ready", "&rax", "no fixed address"},
        {"scale:ready", "later", "no value"},
        {"1", "r12", "no value"},
        {"end", "pc", "no value"},
    };
    g_autoptr(Run) run = example_run("a.c", program, "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(quoted(run, cases[i][0], cases[i][1], &error));
        if (!strstr(error->message, cases[i][2]))
            g_test_fail_printf("%s gave: %s", cases[i][1], error->message);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/quote/values", test_values);
    g_test_add_func("/quote/refusals", test_refusals);
    return g_test_run();
}
