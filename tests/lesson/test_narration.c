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
    {"off-by-one",
     "int main(void) {\n int total = 0, a[2];\n for (int i = 0; i <= 2; i++)\n  a[i] = 9;\n"
     " return total;\n}\n",
     "--cc gcc",
     {"Store 9 in `a[i]`, which is `total`.", "Load `total` (9)"}},
    {"freed",
     "#include <stdlib.h>\nint main(void) {\n int *p = malloc(4);\n *p = 1;\n free(p);\n"
     " int v = *p;\n return 0;\n}\n",
     "",
     {"Load `*p` (in a block that has been freed)"}},
    {"union",
     "int main(void) {\n union { int i; float f; } u;\n u.f = 1.5f;\n return u.i == 0;\n}\n",
     "",
     {"Store 1.5 in `u.f`", "`u.i` (1069547520)"}},
    {"nan",
     "int main(void) {\n double z = 0, n = z / z;\n if (n < 1)\n  return 1;\n return 0;\n}\n",
     "",
     {"if the flags say below or equal. `n` is `NaN`, so the jump is taken."}},
    {"errno",
     "#include <errno.h>\n#include <stdio.h>\nint main(void) {\n FILE *f = fopen(\"o\", \"w\");\n"
     " fclose(f);\n errno = 300;\n return errno;\n}\n",
     "",
     {"Call `fclose(f)`", "Load `errno` (300)", "exits with status 44"}},
    {"variadic",
     "int first(int n, ...) {\n __builtin_va_list ap;\n __builtin_va_start(ap, n);\n"
     " return __builtin_va_arg(ap, int);\n}\nint main(void) { return first(1, 20); }\n",
     "",
     {"`esi` = 20, the second argument of `first`", "Save `rsi` (20) in the 8 bytes at"}},
    {"halves",
     "int main(void) {\n long long w = 5LL << 32;\n return w == 0;\n}\n",
     "--arch i386",
     {"Store 5 in the high half of `w`."}},
    {"copy-is-not-the-object",
     "__attribute__((noinline)) int sum(int *p) { return p[0] + p[2]; }\n"
     "int main(int c, char **v) {\n int a[3] = {c, 2, 3};\n return sum(a) + 1;\n}\n",
     "-Og",
     {"Call `sum(a)`"}},
    {"hidden-pointer",
     "struct big { int a, b, c; };\nstruct big make(int x) { return (struct big){x, 2, 3}; }\n"
     "int main(void) {\n struct big b = make(1);\n return b.a;\n}\n",
     "--arch i386",
     {"Load the hidden result pointer (`&b`)", "and release 4 bytes more"}},
    {"page",
     "#include <stdio.h>\nint main(void) {\n int n = 1;\n puts(\"a\");\n puts(\"b\");\n return "
     "n;\n}\n",
     "--arch arm64",
     {"to get the address of `\"b\"`", "which also makes room for `n`"}},
    {"missing-return",
     "int none(int x) { x++; }\nint one(void) { return 1; }\nint via(void) { return one(); }\n"
     "int main(void) {\n via();\n none(1);\n return 0;\n}\n",
     "--cc gcc",
     {"`via` returns 1 in `eax`", "`none` returns without having put a result in `eax`"}},
    {"soft-float",
     "long double square(long double x) { return x * x; }\n"
     "int main(void) { return square(1.5L) > 2; }\n",
     "--arch arm64",
     {"Call `__multf3(1.5, 1.5)`", "`square` returns 2.25 in"}},
    {"wide-division",
     "int main(void) {\n __int128 a = 7, b = 2;\n return a / b;\n}\n",
     "",
     {"Call `__divti3(7, 2)`. It returns 3 in `rax` and `rdx`."}},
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

static void test_case(gconstpointer data) {
    const Case *expected = data;
    if (!recording_can_build(expected->flags))
        return;
    g_autoptr(Run) run = example_run("example.c", expected->source, expected->flags);
    g_autoptr(Lesson) story = story_of(run);
    for (size_t i = 0; i < G_N_ELEMENTS(expected->sentences) && expected->sentences[i]; i++)
        g_assert_nonnull(story_expect(story, expected->sentences[i]));
}

static void test_results(void) {
    g_autoptr(Run) run = example_run_file("tests/data/cases/return_value.c", "");
    g_autoptr(Lesson) story = story_of(run);
    story_expect(story, "`half` returns 2.5 in `xmm0`");
    g_autofree char *row =
        story_register(story, story_expect(story, "`neg` returns -5 in `eax`"), "rax");
    g_assert_cmpstr(row, ==, "eax : -5");
}

static void test_indirect_call(void) {
    g_autoptr(Run) run = example_run_file("tests/data/cases/fnptr.c", "");
    g_autoptr(Lesson) story = story_of(run);
    story_expect(story, "Load `op` (`triple`)");
    story_expect(story, "Call `triple(5)` through `op`");
}

static void test_structs(void) {
    g_autoptr(Run) run = example_run_file("tests/data/cases/struct_byval.c", "");
    g_autoptr(Lesson) story = story_of(run);
    story_expect(story, "travels in `rdi` and `xmm0`");
    story_expect(story, "copied to 24 bytes of the stack. A hidden pointer in `rdi`");
    story_expect(story, "in `main`'s `y.a`");
}

static void test_notes_come_once(void) {
    g_autoptr(Run) run = example_run_file("examples/add.c", "");
    g_autoptr(Lesson) story = story_of(run);
    g_assert_cmpuint(story_count_notes(story, "Why 16 bytes and not 12?"), ==, 1);
    g_assert_cmpuint(story_count_notes(story, "red zone"), ==, 1);
    g_assert_cmpuint(story_count_notes(story, "Nothing was erased"), ==, 1);
    g_assert_cmpuint(story_count_notes(story, "stores the result in `sum`"), ==, 1);
}

static void test_library_call_unsets_registers(void) {
    g_autoptr(Run) run = example_run_file("examples/add.c", "");
    g_autoptr(Lesson) story = story_of(run);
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
    g_autoptr(Lesson) story = story_of(run);
    const ListingFunction *main_function = story->listing->pdata[0];
    g_assert_true(g_str_has_prefix(g_array_index(main_function->lines, ListingLine, 4).comment,
                                   "rax = [rsp]"));
}

static void test_decisions_in_assembly(void) {
    g_autoptr(Run) run = example_run("example.s",
                                     ".intel_syntax noprefix\nmain:\n mov ecx, 1\n1: loop 1b\n"
                                     " mov edx, 2\n cmp edx, 3\n mov edx, 9\n jg 1b\n"
                                     " lea rax, [rdx+rdx*2-1]\n test al, 1\n jnz 1b\n ret\n",
                                     "");
    g_autoptr(Lesson) story = story_of(run);
    story_expect(story, "unless that makes it 0. `rcx` is 0, so the jump is not taken.");
    story_expect(story, "if the old `edx` is greater than 3. The old `edx` is 2, so");
    story_expect(story, "Work out `rdx + rdx*2 - 1`: `rax` = 26");
    story_expect(story, "if `al` has a bit in common with 1.");
}

static void test_only_used_x87_registers_are_listed(void) {
    if (!recording_can_build("--arch i386"))
        return;
    g_autoptr(Run) run = example_run(
        "example.c", "int main(void) {\n double d = 2.5;\n return d;\n}\n", "--arch i386");
    g_autoptr(Lesson) story = story_of(run);
    const GArray *rows = ((const Scene *)story->scenes->pdata[0])->registers;
    g_assert_cmpstr(g_array_index(rows, RegisterRow, rows->len - 1).name, ==, "st0");
}

static void test_grouped_run_counts_instructions(void) {
    g_autoptr(Run) run = example_run_file("examples/add.c", "--group line");
    g_autoptr(Lesson) story = story_of(run);
    g_assert_nonnull(strstr(story->summary, " instructions. "));
}

/* The list of effects is the fallback, and starts with the mnemonic. */
static void test_every_instruction_has_a_sentence(gconstpointer flags) {
    if (!recording_can_build(flags))
        return;
    g_autofree char *all = g_strconcat(flags, " --steps all", NULL);
    g_autoptr(Run) run = example_run_file("tests/lesson/data/expressions.c", all);
    g_autoptr(Lesson) story = story_of(run);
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
    g_autoptr(Lesson) story = story_of(run);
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
    g_test_add_func("/narration/decisions-in-assembly", test_decisions_in_assembly);
    g_test_add_func("/narration/x87-registers", test_only_used_x87_registers_are_listed);
    g_test_add_func("/narration/grouped-length", test_grouped_run_counts_instructions);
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
