/* Sentences whose right form follows from the C source and the ABI. */
#include <string.h>

#include "support/recording.h"
#include "support/story.h"

typedef struct {
    const char *name, *source, *flags;
    const char *sentences[6];
} Case;

static const Case cases[] = {
    {"arguments",
     "int add(int x, int y) { return x + y; }\n"
     "int main(void) {\n int x = 5;\n int sum = add(x, 7);\n return sum;\n}\n",
     "",
     {"Store 5 in `x`, the 4 bytes at `rbp-", "Load `x` (5) into `e",
      "= 5, the first argument of `add`", "Call `add(5, 7)`: push the return address",
      "`add` returns 12 in `eax`", "Store the result of `add` (12) in `sum`"}},
    {"branch",
     "int main(void) {\n int n = 3;\n if (n == 1)\n  return 1;\n if (n != 3)\n  return 2;\n return "
     "0;\n}\n",
     "",
     {"if `n != 1`. `n` is 3, so the jump is taken."}},
    {"branch-alone",
     "int main(void) {\n int n = 3;\n while (n > 0)\n  n--;\n return n;\n}\n",
     "--steps 15",
     {"`n` is 0, so the jump is not taken."}},
    {"pointer",
     "void set(int *p) { *p = 9; }\nint main(void) {\n int a[3] = {1, 2, 3};\n int i = 2;\n"
     " set(&a[i]);\n return a[i];\n}\n",
     "",
     {"Store 9 in `*p`, which is `main`'s `a[2]`. It was 3.",
      "Load `a[i]` (`a[2]`, which holds 9)"}},
    {"old-value",
     "int main(void) {\n int a[2] = {0, 0};\n int k = 1;\n a[k++] = 4;\n return a[1];\n}\n",
     "",
     {"the old `k` (1)"}},
    {"wrap",
     "int main(void) {\n unsigned n = 0;\n n -= 1;\n return n == 0;\n}\n",
     "",
     {"`n` = 4294967295. The exact result does not fit"}},
    {"leftover",
     "void f(void) { int s = 42; (void)s; }\nint g(void) { int u; return u; }\n"
     "int main(void) { f(); g(); return 0; }\n",
     "",
     {"Load `u` (never set"}},
    {"library",
     "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n int a, b;\n"
     " sscanf(\"3 4\", \"%d %d\", &a, &b);\n printf(\"%s %.1f\", \"`x`\", 2.5);\n exit(a);\n}\n",
     "",
     {"sets `a` to 3", "sets `b` to 4", "Call `` printf(\"%s %.1f\", \"`x`\", 2.5) ``",
      "Call `exit(3)`. It does not return. The program exits with status 3."}},
    {"null",
     "int main(void) {\n int *p = 0;\n return *p;\n}\n",
     "",
     {"Try to read `*p`. But the address is `0x0`",
      "killed by `SIGSEGV`, which a shell reports as status 139"}},
    {"divide",
     "int main(void) {\n int a = 7, b = 0;\n return a / b;\n}\n",
     "",
     {"Try to divide `a` (7) by `b` (0).", "`SIGFPE`"}},
    {"signal",
     "#include <signal.h>\nvoid on(int s) { (void)s; }\n"
     "int main(void) { signal(SIGUSR1, on); raise(SIGUSR1); return 0; }\n",
     "",
     {"The kernel delivers `SIGUSR1`, and starts the handler `on(10)`."}},
    {"att",
     "int main(void) {\n int x = 5;\n return x;\n}\n",
     "--syntax att",
     {"Store 5 in `x`, the 4 bytes at `-0x4(%rbp)`.", "Load `x` (5) into `%eax`"}},
    {"i386",
     "double half(int v) { return v / 2.0; }\nint main(void) { return (int)half(5); }\n",
     "--arch i386",
     {"Push 5, as the first argument of `half`", "`half` returns 2.5 in `st0`",
      "the arguments passed to `half`"}},
    {"arm64",
     "int one(void) { return 1; }\nint main(void) { return one(); }\n",
     "--arch arm64",
     {"Call `one()`: put the return address",
      "`one` returns 1 in `w0`. Jump to the address in `x30`"}},
};

static bool has_compiler(const char *flags) {
    if (strstr(flags, "clang") && !recording_needs("clang"))
        return false;
    return !strstr(flags, "--arch") ||
           recording_needs_compiler(strstr(flags, "i386") ? "i386" : "arm64");
}

static void test_case(gconstpointer data) {
    const Case *expected = data;
    if (!has_compiler(expected->flags))
        return;
    g_autoptr(Run) run = example_run("example.c", expected->source, expected->flags);
    g_autoptr(Story) story = story_of(run);
    for (size_t i = 0; i < G_N_ELEMENTS(expected->sentences) && expected->sentences[i]; i++)
        g_assert_nonnull(story_expect(story, expected->sentences[i]));
}

static void test_results(void) {
    g_autoptr(Run) run = example_run_file("tests/data/cases/return_value.c", "");
    g_autoptr(Story) story = story_of(run);
    story_expect(story, "`half` returns 2.5 in `xmm0`");
    g_autofree char *row =
        story_register(story, story_expect(story, "`neg` returns -5 in `eax`"), "rax");
    g_assert_cmpstr(row, ==, "eax : -5");
}

static void test_indirect_call(void) {
    g_autoptr(Run) run = example_run_file("tests/data/cases/fnptr.c", "");
    g_autoptr(Story) story = story_of(run);
    story_expect(story, "Load `op` (`triple`)");
    story_expect(story, "Call `triple(5)` through `op`");
}

static void test_structs(void) {
    g_autoptr(Run) run = example_run_file("tests/data/cases/struct_byval.c", "");
    g_autoptr(Story) story = story_of(run);
    story_expect(story, "travels in `rdi` and `xmm0`");
    story_expect(story, "copied to 24 bytes of the stack. A hidden pointer in `rdi`");
    story_expect(story, "in `main`'s `y.a`");
}

static void test_notes_come_once(void) {
    g_autoptr(Run) run = example_run_file("examples/add.c", "");
    g_autoptr(Story) story = story_of(run);
    g_assert_cmpuint(story_count_notes(story, "Why 16 bytes and not 12?"), ==, 1);
    g_assert_cmpuint(story_count_notes(story, "red zone"), ==, 1);
    g_assert_cmpuint(story_count_notes(story, "Nothing was erased"), ==, 1);
    g_assert_cmpuint(story_count_notes(story, "will store the result in `sum`"), ==, 1);
}

static void test_library_call_unsets_registers(void) {
    g_autoptr(Run) run = example_run_file("examples/add.c", "");
    g_autoptr(Story) story = story_of(run);
    const Scene *call = story_expect(story, "Call `printf(\"%d\", 12)`");
    g_autofree char *argument = story_register(story, call, "rsi");
    g_assert_cmpstr(argument, ==, "esi : -");
    g_assert_cmpstr(call->output, ==, "12");
}

/* A slot that a library writes through a pointer must not keep the comment it had before. */
static void test_exposed_slot_is_forgotten(void) {
    g_autoptr(Run) run =
        example_run("example.s",
                    ".intel_syntax noprefix\nmain:\n sub rsp, 24\n mov QWORD PTR [rsp], 5\n"
                    " mov rdi, rsp\n call time\n mov rax, QWORD PTR [rsp]\n add rsp, 24\n ret\n",
                    "");
    g_autoptr(Story) story = story_of(run);
    const ListingFunction *main_function = story->listing->pdata[0];
    g_assert_true(g_str_has_prefix(g_array_index(main_function->lines, ListingLine, 4).comment,
                                   "rax = [rsp]"));
}

/* The list of effects is the fallback, and starts with the mnemonic. */
static void test_every_instruction_has_a_sentence(gconstpointer flags) {
    if (!has_compiler(flags))
        return;
    g_autofree char *all = g_strconcat(flags, " --steps all", NULL);
    g_autoptr(Run) run = example_run_file("tests/story/data/expressions.c", all);
    g_autoptr(Story) story = story_of(run);
    for (unsigned i = 0; i < story->scenes->len; i++) {
        const Scene *scene = story->scenes->pdata[i];
        const char *instruction = scene->instructions->pdata[0];
        g_autofree char *opening =
            g_strdup_printf("`%.*s` ", (int)strcspn(instruction, " "), instruction);
        if (g_str_has_prefix(scene->text, opening) && !strstr(scene->text, "does nothing"))
            g_error("%s: %s", instruction, scene->text);
    }
    g_assert_cmpuint(story->scenes->len, >, 400);
}

static void test_lost_output(void) {
    g_autoptr(Run) run = example_run("example.c",
                                     "#include <stdio.h>\nint main(void) {\n "
                                     "printf(\"a\\n```b\");\n return *(volatile int *)0;\n}\n",
                                     "");
    g_autoptr(Story) story = story_of(run);
    g_assert_nonnull(strstr(story->summary, "It printed:\n\n```text\na\n```\n"));
    g_assert_nonnull(strstr(story->summary, "never reached the terminal:\n\n````text\n```b\n````"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/narration/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/narration/results", test_results);
    g_test_add_func("/narration/indirect-call", test_indirect_call);
    g_test_add_func("/narration/structs", test_structs);
    g_test_add_func("/narration/notes-come-once", test_notes_come_once);
    g_test_add_func("/narration/library-call-unsets-registers", test_library_call_unsets_registers);
    g_test_add_func("/narration/exposed-slot-is-forgotten", test_exposed_slot_is_forgotten);
    g_test_add_func("/narration/lost-output", test_lost_output);
    g_test_add_data_func("/narration/coverage/gcc", "--cc gcc",
                         test_every_instruction_has_a_sentence);
    g_test_add_data_func("/narration/coverage/clang", "--cc clang",
                         test_every_instruction_has_a_sentence);
    g_test_add_data_func("/narration/coverage/i386", "--arch i386",
                         test_every_instruction_has_a_sentence);
    g_test_add_data_func("/narration/coverage/arm64", "--arch arm64",
                         test_every_instruction_has_a_sentence);
    return g_test_run();
}
