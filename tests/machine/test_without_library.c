/* An example that calls no library function runs without its C library, which may be missing. */
#include "support/example.h"
#include "support/recording.h"
#include "support/scratch.h"

/* As on a machine that has only the pin: its --sysroot is an empty folder. */
static Run *run_from_pin(const char *text, const char *flags, Run **usual, GError **error) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.c", text);
    g_autofree char *path = g_build_filename(scratch->folder, "a.c", NULL);
    g_autofree char *all_flags = g_strconcat(flags, " --args word", NULL);
    g_autoptr(Options) options = example_options(path, all_flags);
    options->build.pinned = compile_pin(&options->build, &options->paths, NULL);
    *usual = recording_try(options, NULL);
    options->build.sysroot = g_strdup(scratch->folder);
    return recording_try(options, error);
}

static void test_runs_the_same(const char *flags) {
    g_autoptr(Run) usual = NULL;
    g_autoptr(Run) alone =
        run_from_pin("int g = 3; int main(int argc, char **argv) { return g + argc + argv[1][0]; }",
                     flags, &usual, NULL);
    g_assert_nonnull(usual->program->library_dir);
    g_assert_null(alone->program->library_dir);
    recording_assert_exit(alone, 3 + 2 + 'w');
    g_assert_cmpuint(alone->trace->step_count, ==, usual->trace->step_count);
}

/* The x86-64 ABI has the library put the thread's own address at `fs:0`. */
static void test_reaches_library_without_a_call(void) {
    g_autoptr(Run) run =
        recording_of("a.c",
                     "int main(void) { void **self; __asm__(\"mov %%fs:0, %0\" : \"=r\"(self));"
                     "return 6 + (*self == self); }",
                     "");
    recording_assert_exit(run, 7);
}

static void test_says_what_is_missing(const char *flags) {
    static const char *const texts[] = {
        "int puts(const char *); int main(void) { return puts(\"\"); }",
        "void abort(void); int main(void) { abort(); }",
        "int g; __attribute__((constructor)) void f(void) { g = 1; } int main(void) { return g; }",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Run) usual = NULL;
        g_autoptr(GError) error = NULL;
        g_autoptr(Run) alone = run_from_pin(texts[i], flags, &usual, &error);
        g_assert_null(alone);
        g_assert_nonnull(strstr(error->message, "--sysroot"));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    recording_add_for_each_arch("/without-library/runs-the-same", test_runs_the_same);
    recording_add_for_each_arch("/without-library/says-what-is-missing", test_says_what_is_missing);
    g_test_add_func("/without-library/reached-without-a-call", test_reaches_library_without_a_call);
    return g_test_run();
}
