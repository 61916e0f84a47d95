#include <string.h>

#include "base/path.h"
#include "options/table.h"
#include "pipeline/source_options.h"

static Options *parse(const char *text) {
    g_autoptr(GError) error = NULL;
    Options *options = options_new();
    options_parse_text(options, text, FROM_COMMAND_LINE, &error);
    g_assert_no_error(error);
    return options;
}

static void assert_words(GStrv words, const char *expected) {
    g_autofree char *joined = g_strjoinv("|", words);
    g_assert_cmpstr(joined, ==, expected);
}

static void assert_refused(const char *text, OptionOrigin origin, const char *message) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Options) options = options_new();
    options->paths.root = path_real("tests");
    options->paths.directory = g_strdup("tests");
    if (options_parse_text(options, text, origin, &error))
        g_error("%s was accepted", text);
    if (!strstr(error->message, message))
        g_error("%s gave: %s", text, error->message);
}

static void test_spellings(void) {
    const char *levels[] = {"-O2", "-O 2", "--optimize=2", "--Optimize 2"};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        g_autoptr(Options) options = parse(levels[i]);
        g_assert_cmpstr(options->build.optimize, ==, "2");
    }
    g_autoptr(Options) options =
        parse("a.c --compare -O2 --pc next --syntax ATT b.c --stack 0x7ffd0010 --aslr 0 "
              "--max-steps 1,000 --cflags '-DA=\"x y\" -w' --file in=data/x -- -o 'two words'");
    assert_words(options->build.inputs, "a.c|b.c");
    assert_words(options->build.cflags, "-DA=x y|-w");
    assert_words(options->run.arguments, "-o|two words");
    assert_words(options->run.files, "data/x");
    assert_words(options->run.file_names, "in");
    g_assert_cmpstr(options->product.compare, ==, "-O2");
    g_assert_true(options->view.pc_next && options->build.aslr &&
                  options->view.syntax == SYNTAX_ATT);
    g_assert_cmphex(options->run.stack, ==, 0x7ffd0010);
    g_assert_cmpuint(options->run.max_steps, ==, 1000);
}

static void test_mistakes(void) {
    const char *cases[][2] = {
        {"--step 3", "did you mean --steps?"},
        {"--asci", "did you mean --ascii?"},
        {"--zzzzzz", "--help lists"},
        {"-arch i386", "did you mean --arch?"},
        {"-fno-pie", "--cflags '-fno-pie'"},
        {"--steps", "needs a value"},
        {"-O9", "use 0, 1, 2"},
        {"--width 5", "from 48 to 400"},
        {"--max-steps -1", "from 1 to"},
        {"--group all", "none, auto, line"},
        {"--title 'open", "not closed"},
        {"--=x", "unknown option"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], FROM_COMMAND_LINE, cases[i][1]);
}

static void test_document_cannot_run_or_write(void) {
    const char *cases[] = {
        "--cc ./gcc",
        "--cc sh",
        "--cc 'gcc -B.'",
        "--cc 'gcc\n'",
        "--sysroot .",
        "-o x",
        "--keep-elf x",
        "--root /",
        "--pin",
        "--unconfined",
        "--cflags -fplugin=x.so",
        "--cflags '-wrapper sh'",
        "--cflags -B.",
        "--cflags -specs=x",
        "--cflags @x",
        "--cflags '-D @x'",
        "--cflags -Wl,-o,x",
        "--cflags -Wa,-a=x",
        "--cflags -save-temps",
        "--cflags '-MF x'",
        "--cflags '-Xclang -load'",
        "--cflags -mllvm",
        "--cflags -I",
        "--cflags -fdump-tree-all=x",
        "--cflags -fuse-ld=x",
        "--cflags -fprofile-use=x",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i], FROM_DOCUMENT, "not allowed");
    assert_refused("@x.c", FROM_DOCUMENT, "for an option");
    assert_refused("--cflags -I=usr", FROM_DOCUMENT, "for an option");
}

static void test_document_stays_in_root(void) {
    const char *cases[] = {"../Makefile",
                           "--stdin ../Makefile",
                           "--file x=../Makefile",
                           "--templates ../templates",
                           "--cflags -I..",
                           "--stdin ../tests2/x",
                           "--cflags '-include ../x.h'",
                           "--stdin missing/../../Makefile"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i], FROM_DOCUMENT, "outside the project's root");
    assert_refused("--stdin .git/config", FROM_DOCUMENT, "is hidden");
}

static void test_document_may_shape_code(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Options) options = options_new();
    options->paths.root = path_real(".");
    options_parse_text(options,
                       "--cc clang-14 --cflags '-fstack-protector-all -fomit-frame-pointer -D N=3 "
                       "-z execstack -mno-red-zone -std=c99 -Wno-unused -I gen -static -lm'",
                       FROM_DOCUMENT, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(g_strv_length(options->build.cflags), ==, 13);
}

static void test_comment_goes_under_given(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Options) options = parse("tests/a.c -O1 --cflags -DB -- given");
    options->build.source_text = g_strdup("// stackstep: -O2 --arch i386 --cflags '-DA -Ibase'\n"
                                          "/* Stackstep: --file run.sh a.c b.c -- own */\n"
                                          "char *s = \"// stackstep: --ascii\";\n");
    g_assert_true(source_options_apply(options, &error));
    g_assert_cmpstr(options->build.optimize, ==, "1");
    g_assert_cmpstr(options->build.arch, ==, "i386");
    g_assert_false(options->view.ascii);
    assert_words(options->build.cflags, "-DA|-Itests/base|-DB");
    assert_words(options->build.inputs, "tests/a.c|tests/b.c");
    assert_words(options->run.files, "tests/run.sh");
    assert_words(options->run.file_names, "run.sh");
    assert_words(options->run.arguments, "given");
}

static void test_compare_keeps_its_origin(void) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Options) options = parse("a.c");
    options->build.source_text = g_strdup("// stackstep: --compare '--cc ./cc'\n");
    g_assert_true(source_options_apply(options, NULL));
    g_assert_null(source_options_compared(options, &error));
    g_assert_nonnull(strstr(error->message, "not allowed"));
}

static void test_values_read_back(void) {
    g_autoptr(Options) options =
        parse("a.c --stack 0x10 --pc next --hex --file n=p --width 90 -- '' \"it's\" '#x'");
    g_autoptr(Options) again = options_new();
    for (const OptionSpec *spec = option_table; spec->name; spec++) {
        g_autoptr(GPtrArray) values = option_values(options, spec);
        for (unsigned i = 0; option_is_given(options, spec) && i < values->len; i++)
            g_assert_true(
                options_set(again, spec->name, values->pdata[i], FROM_COMMAND_LINE, NULL));
    }
    assert_words(again->run.arguments, "|it's|#x");
    assert_words(again->run.file_names, "n");
    g_assert_true(!memcmp(again->given, options->given, sizeof again->given) &&
                  again->run.stack == 16 && again->view.pc_next && again->view.hex &&
                  again->view.width == 90);
}

static void test_paths_from_a_folder(void) {
    const char *cases[][3] = {{"gen", "gen/base/x.c", "base/x.c"},
                              {"gen/base", "tests/", "../../tests"},
                              {"gen", "gen", "."},
                              {"gen/base", "gen", ".."},
                              {".", "gen/../x", "x"},
                              {"gen", "gen2/x", "../gen2/x"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *way = path_from(cases[i][0], cases[i][1]);
        g_assert_cmpstr(way, ==, cases[i][2]);
    }
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/options/spellings", test_spellings);
    g_test_add_func("/options/mistakes", test_mistakes);
    g_test_add_func("/options/document-cannot-run-or-write", test_document_cannot_run_or_write);
    g_test_add_func("/options/document-stays-in-root", test_document_stays_in_root);
    g_test_add_func("/options/document-may-shape-code", test_document_may_shape_code);
    g_test_add_func("/options/comment-goes-under-given", test_comment_goes_under_given);
    g_test_add_func("/options/compare-keeps-its-origin", test_compare_keeps_its_origin);
    g_test_add_func("/options/values-read-back", test_values_read_back);
    g_test_add_func("/options/paths-from-a-folder", test_paths_from_a_folder);
    return g_test_run();
}
