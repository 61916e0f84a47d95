/* The steps of --level source, as worked out by hand from each program. Every compiler and target
 * must give the same. */
#include "plan/source_steps.h"
#include "support/example.h"

typedef struct {
    const char *name, *source;
    const char *steps; /* their clauses, with > before a call and < before a return */
} Case;

static const Case cases[] = {
    {"lines",
     "int main(void) {\n\tint a = 1, b = 2; /* é€ */ a++; b = a\n  + b; // c;\n"
     "  char *s = \"é;{\"; a = *s; return 0; }\n",
     ">int main(void)|int a = 1, b = 2;|a++;|b = a + b;|char *s = \"é;{\";|a = *s;|return 0;"},
    {"crlf-latin-1",
     "int g;\r\nint main(void) {\r\n/* \xe9\xe9\xe9\xe9 */ g = 1; g = 2; g = 3;\r\nreturn 0; }\r\n",
     ">int main(void)|g = 1;|g = 2;|g = 3;|return 0;"},
    {"byte-order-mark",
     "\xef\xbb\xbf"
     "int g; int main(void) { g=1;g=2; return 0; }\n",
     ">int main(void)|g=1;|g=2;|return 0;"},
    {"for",
     "int main(void) {\n int n = 0;\n for (int i = 0; i < 2 && n < 9; i++) {\n"
     "  if (i) continue;\n  n++;\n }\n return n;\n}\n",
     ">int main(void)|int n = 0;|int i = 0|i < 2 && n < 9|if (i)|n++;|i++|i < 2 && n < 9|if (i)|"
     "continue;|i++|i < 2 && n < 9|return n;"},
    {"while",
     "int main(void) {\n int n = 1;\n while (n--) ;\n do n++; while (n < 1);\n"
     " for (;;) if (++n == 3) break;\n return n;\n}\n",
     ">int main(void)|int n = 1;|while (n--)|while (n--)|n++;|while (n < 1)|n++;|while (n < 1)|"
     "if (++n == 3)|if (++n == 3)|break;|return n;"},
    {"switch",
     "int main(void) {\n int n = 5;\n if (n > 7) n = 1;\n switch (n) {\n"
     " case 0: case 1: return 1;\n default: n = n ? 2 : 3; if (n) goto end;\n }\n n = 9;\n"
     "end:\n return n;\n}\n",
     ">int main(void)|int n = 5;|if (n > 7)|switch (n)|n = n ? 2 : 3;|if (n)|goto end;|return n;"},
    {"calls",
     "int f(int x) { return x + 1; }\nvoid g(void) {}\n"
     "int main(void) {\n int a = f(f(1));\n g();\n if (f(a)) a = 0;\n}\n",
     ">int main(void)|>int a = f(f(1));|return x + 1;|<int a = f(f(1));|>int a = f(f(1));|"
     "return x + 1;|<int a = f(f(1));|>g();|<g();|>if (f(a))|return x + 1;|<if (f(a))|a = 0;|}"},
    {"recursion",
     "int f(int n) {\n if (!n) return 1;\n return n * f(n - 1);\n}\n"
     "int main(void) {\n return f(1);\n}\n",
     ">int main(void)|>return f(1);|if (!n)|>return n * f(n - 1);|if (!n)|return 1;|"
     "<return n * f(n - 1);|<return f(1);"},
    {"callback",
     "#include <stdlib.h>\nint by(const void *a, const void *b) {\n return *(int *)a - *(int "
     "*)b;\n}\n"
     "int main(void) {\n int v[] = {2, 1};\n qsort(v, 2, 4, by);\n return v[0];\n}\n",
     ">int main(void)|int v[] = {2, 1};|qsort(v, 2, 4, by);|>int by(const void *a, const void *b)|"
     "return *(int *)a - *(int *)b;|qsort(v, 2, 4, by);|return v[0];"},
    {"macros",
     "#define TWICE(x) do { \\\n x++; x++; } while (0)\n#define EACH(i) for (int i = 0; i < 1; "
     "i++)\n"
     "#if 0\nno C ( {\n#endif\nint main(void) {\n int a = 0;\n TWICE(a);\n EACH(k) a += k;\n"
     "#ifdef X\n if (a > 5) {\n#else\n if (a) {\n#endif\n  a = 0;\n }\n return a;\n}\n",
     ">int main(void)|int a = 0;|TWICE(a);|EACH(k)|a += k;|EACH(k)|if (a)|a = 0;|return a;"},
};

static char *steps_of(const Route *route) {
    GString *text = g_string_new(NULL);
    StepNumber next = 1;
    for (unsigned i = 0; i < route->source_steps->len; i++) {
        const SourceStep *step = &g_array_index(route->source_steps, SourceStep, i);
        g_string_append_printf(text, "%s%s%s", i ? "|" : "",
                               step->called != NO_CALL     ? ">"
                               : step->returned != NO_CALL ? "<"
                                                           : "",
                               step->clause->text);
        g_assert_cmpuint(step->first, ==, next);
        g_assert_cmpuint(step->first, <=, step->last);
        next = step->last + 1;
    }
    g_assert_cmpuint(next, ==, route->count + 1);
    return g_string_free(text, FALSE);
}

static void test_case(const void *data) {
    static const char *const ways[][2] = {{"gcc", ""},
                                          {"clang", "--cc clang"},
                                          {"i686-linux-gnu-gcc", "--arch i386"},
                                          {"aarch64-linux-gnu-gcc", "--arch arm64"}};
    const Case *each = data;
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *compiler = g_find_program_in_path(ways[i][0]);
        if (!compiler)
            continue;
        g_autoptr(Run) run = example_run("a.c", each->source, ways[i][1]);
        g_autoptr(Route) route =
            route_of_plan(run->analysis, &(PlanOptions){.level = LEVEL_SOURCE}, NULL);
        g_autofree char *steps = steps_of(route);
        g_test_message("%s", ways[i][0]);
        g_assert_cmpstr(steps, ==, each->steps);
    }
}

/* The compiler never sees what #ifdef leaves out, so that need not be C. */
static void test_any_text_is_read(void) {
    static const char *const pieces[] = {"if", "else", "for", "do", "while", "switch", "case", "x",
                                         "(",  ")",    "{",   "}",  "[",     ";",      ":",    "=",
                                         "\"", "'",    "/*",  "#",  "\n",    "\\",     " ",    " "};
    for (unsigned round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int count = g_test_rand_int_range(0, 30); count > 0; count--)
            g_string_append_printf(text, "%s ",
                                   pieces[g_test_rand_int_range(0, G_N_ELEMENTS(pieces))]);
        Clauses *clauses = clauses_find(&(Source){.name = "a.c", .text = text->str});
        for (unsigned column = 0; column < 20; column++) {
            const Clause *clause = clause_at(clauses, 1, column);
            g_assert_true(!clause || (*clause->text && clause->bytes.end <= text->len));
        }
        clauses_free(clauses);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/source-steps/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/source-steps/any-text", test_any_text_is_read);
    return g_test_run();
}
