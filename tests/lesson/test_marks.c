#include "image/source_comments.h"
#include "plan/marks.h"
#include "support/example.h"

static Source source_of(const char *name, const char *text) {
    Language language = g_str_has_suffix(name, ".c") ? LANGUAGE_C : LANGUAGE_ASSEMBLY;
    return (Source){.name = (char *)name, .text = (char *)text, .language = language};
}

static void test_strip(void) {
    static const char *const cases[][3] = {
        {"a.c", "// stackstep: -O2\nint x; //: Prose.\n  //@here\ny;", "\nint x;\n\ny;"},
        {"a.c", "/* StackStep: -O2 */\nx; // stays\n", "\nx; // stays\n"},
        {"a.c", "x; // stays //@name //: and //@not this\n", "x; // stays\n"},
        {"a.c", "puts(\"//: \\\" //@a\"); c = '\"'; //: gone",
         "puts(\"//: \\\" //@a\"); c = '\"';"},
        {"a.c", "/* //: kept */ //@param n kept\n", "/* //: kept */ //@param n kept\n"},
        {"a.c", "#define S(x) #x ;: #@\n", "#define S(x) #x ;: #@\n"},
        {"a.s", "add x0, x0, #:lo12:v //: gone\n", "add x0, x0, #:lo12:v\n"},
        {"a.s", "nop; nop #@mark\n#: gone\n.ascii \"#: kept\"", "nop; nop\n\n.ascii \"#: kept\""},
        {"a.asm", "push rbp ; caller's ;: it's gone\n", "push rbp ; caller's\n"},
        {"a.asm", "db ';@a', \"\\\" ;@b\n; stackstep: --bytes", "db ';@a', \"\\\"\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Source source = source_of(cases[i][0], cases[i][1]);
        g_autofree char *text = marks_strip(&source);
        g_assert_cmpstr(text, ==, cases[i][2]);
    }
}

static void test_remove_every_comment(void) {
    static const char *const cases[][3] = {
        {"a.c", "int/* a\nb */x; // 12\ns = \"/* */\";", "int\n x;\ns = \"/* */\";"},
        {"a.c", "x; // one \\\n two\ny; /* open", "x;\n\ny;"},
        {"a.s", "mov w0, #5; ret // five\nnop # 0\n", "mov w0, #5; ret\nnop\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Source source = source_of(cases[i][0], cases[i][1]);
        g_autofree char *text = comments_remove(&source, NULL);
        g_assert_cmpstr(text, ==, cases[i][2]);
    }
}

static void test_preface(void) {
    static const char *const cases[][2] = {
        {"// stackstep: -O2\n//: One\n//: two.\n\n//: Later.\nint x;", "One two."},
        {"//: A\n//: - b\n//:   c\n//: 1. d\n//:\n//: ```\n//: e\n//: f\n//: ```\n\n",
         "A\n- b c\n1. d\n\n```\ne\nf\n```"},
        {"//: For the function.\nint f();\n\n", NULL},
        {"int x;\n//: After code.\n\n", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Source source = source_of("a.c", cases[i][0]);
        g_autofree char *preface = marks_preface(&source);
        g_assert_cmpstr(preface, ==, cases[i][1]);
    }
}

static void test_prose_finds_a_line_that_runs(void) {
    g_autoptr(Run) run = example_run("a.c",
                                     "//: The preface.\n\n"
                                     "int main(void) {\n"
                                     "    //: Above a\n"
                                     "    //: declaration.\n"
                                     "    int x; //@named\n"
                                     "    x = 1; //: Beside *it*.\n"
                                     "    return x;\n"
                                     "}\n",
                                     "");
    const Source *source = run->image->sources->pdata[0];
    g_autofree char *prose = marks_prose_at(run->image, (SourceLine){source, 7});
    g_assert_cmpstr(prose, ==, "Above a declaration.\n\nBeside *it*.");
    g_assert_null(marks_prose_at(run->image, (SourceLine){source, 3}));
    g_assert_null(marks_prose_at(run->image, (SourceLine){source, 8}));
    g_autoptr(GArray) marks = marks_named(run->image);
    g_assert_cmpuint(marks->len, ==, 1);
    g_assert_cmpuint(g_array_index(marks, NamedLine, 0).line.line, ==, 7);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/marks/strip", test_strip);
    g_test_add_func("/marks/remove-every-comment", test_remove_every_comment);
    g_test_add_func("/marks/preface", test_preface);
    g_test_add_func("/marks/prose", test_prose_finds_a_line_that_runs);
    return g_test_run();
}
