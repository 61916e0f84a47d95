/* An example cannot bring a file from outside its project into a page or a message, and cannot make
 * the compiler run wild. Every file here is the test's own. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <unistd.h>

#include "compile/sandbox.h"
#include "support/sample.h"
#include "support/scratch.h"

#define SECRET "sesame"

static Scratch *project_with_secrets(void) {
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "secret.c", SECRET "\n");
    scratch_write(scratch, "project/.git/config", SECRET "\n");
    scratch_write(scratch, "project/data/clone/.git/config", SECRET "\n");
    scratch_write(scratch, "project/data/table.bin", "table");
    scratch_shell(scratch, "ln -s ../secret.c project/link.h && ln -s .. project/up");
    return scratch;
}

static const Image *try_in_project(Scratch *scratch, const char *name, const char *text) {
    g_autofree char *path = g_build_filename("project", name, NULL);
    if (text)
        scratch_write(scratch, path, text);
    scratch_configure(scratch, "%s", path);
    scratch->options->paths.root = g_build_filename(scratch->folder, "project", NULL);
    return scratch_try(scratch);
}

static bool require_landlock(void) {
    if (!sandbox_is_available())
        g_test_skip("this kernel has no Landlock");
    return sandbox_is_available();
}

static void assert_no_secret(const Scratch *scratch) {
    const Program *program = scratch->program;
    g_assert_null(scratch->error ? strstr(scratch->error->message, SECRET) : NULL);
    if (!program)
        return;
    g_assert_null(program->diagnostics ? strstr(program->diagnostics, SECRET) : NULL);
    g_assert_null(memmem(g_bytes_get_data(program->elf, NULL), g_bytes_get_size(program->elf),
                         SECRET, strlen(SECRET)));
    for (unsigned i = 0; i < program->sources->len; i++)
        g_assert_null(strstr(((const Source *)program->sources->pdata[i])->text, SECRET));
}

static void test_outside_files(void) {
    static const char *const paths[] = {"../secret.c", "link.h", "up/secret.c", ".git/config",
                                        "data/clone/.git/config"};
    static const char *const attempts[][2] = {
        {"a.c", "#include \"PATH\"\n"},
        {"a.c", "__asm__(\".incbin \\\"PATH\\\"\"); int main(void) {}\n"},
        {"a.c", "#line 1 \"PATH\"\nint main(void) { return x; }\n"},
        {"a.s", ".include \"PATH\"\n"},
        {"a.asm", "main: incbin \"PATH\"\n"},
        {"a.lst", "0x1000 .incbin \"PATH\"\n"},
    };
    if (!require_landlock())
        return;
    g_autoptr(Scratch) scratch = project_with_secrets();
    for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++) {
        for (size_t path = 0; path < G_N_ELEMENTS(paths); path++) {
            g_autoptr(GString) text = g_string_new(attempts[i][1]);
            g_string_replace(text, "PATH", paths[path], 0);
            g_assert_null(try_in_project(scratch, attempts[i][0], text->str));
            assert_no_secret(scratch);
        }
    }
}

/* An example in a page's text has a name too, and a contributor can put a link there. */
static void test_name_of_page_text(void) {
    static const char *const names[] = {"project/example.c", "project/up/example.c"};
    if (!require_landlock())
        return;
    g_autoptr(Scratch) scratch = project_with_secrets();
    scratch_shell(scratch, "ln -s ../secret.c project/example.c");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        scratch_configure(scratch, "%s", names[i]);
        scratch->options->paths.root = g_build_filename(scratch->folder, "project", NULL);
        scratch->options->build.source_text =
            g_strdup_printf("#include \"%s/secret.c\"\n", scratch->folder);
        g_assert_null(scratch_try(scratch));
        assert_no_secret(scratch);
    }
}

static void test_inside_files(void) {
    if (!require_landlock())
        return;
    g_autoptr(Scratch) scratch = project_with_secrets();
    g_assert_nonnull(try_in_project(
        scratch, "data/a.c",
        "__asm__(\".data; .incbin \\\"../data/table.bin\\\"; .text\"); int main(void) {}\n"));
    const GPtrArray *dependencies = scratch->program->dependencies;
    g_assert_cmpuint(dependencies->len, ==, 2);
    g_assert_true(g_str_has_suffix(dependencies->pdata[1], "/project/data/table.bin"));
}

static void test_debug_information_paths(void) {
    if (!require_landlock())
        return;
    g_autoptr(Scratch) scratch = project_with_secrets();
    const Image *image =
        try_in_project(scratch, "a.c",
                       "#line 1 \"link.h\"\nint f(void) { return 1; }\n"
                       "#line 1 \"../secret.c\"\nint main(void) { return f(); }\n");
    g_assert_null(image_line_at(image, image->start->entry).source);
    assert_no_secret(scratch);
    scratch_shell(scratch, "cd project && gcc -g a.c -o a.out");
    g_assert_nonnull(try_in_project(scratch, "a.out", NULL));
    assert_no_secret(scratch);
}

static void test_no_writing(void) {
    if (!require_landlock())
        return;
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.c", "int main(void) {}\n");
    scratch_configure(scratch, "a.c --cflags=-Wl,-Map=map.txt");
    /* A newer linker only warns. */
    assert_holds(scratch_try(scratch) ? scratch->program->diagnostics : scratch->error->message,
                 "map.txt");
    scratch_shell(scratch, "test ! -e map.txt");
}

/* Makes the kernel look like one without Landlock, for this process. */
static void hide_landlock(void) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_landlock_create_ruleset, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){G_N_ELEMENTS(filter), filter});
}

static void test_without_landlock(void) {
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    hide_landlock();
    g_autoptr(Scratch) scratch = scratch_new();
    g_assert_null(try_in_project(scratch, "a.c", "int main(void) {}\n"));
    assert_holds(scratch->error->message, "--unconfined");
    scratch->options->paths.unconfined = true;
    g_assert_nonnull(scratch_try(scratch));
}

static void test_limits(void) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "zero.c", "#include \"/dev/zero\"\n");
    scratch_write(scratch, "huge.c", "char huge[100 << 20] = {1}; int main(void) {}\n");
    scratch_write(scratch, "zeros.c", "char zeros[1 << 30]; int main(void) {}\n");
    scratch_refusal(scratch, "zero.c");
    assert_holds(scratch_refusal(scratch, "huge.c"), "past the limit of");
    assert_holds(scratch_refusal(scratch, "zeros.c"), "past the limit of");
}

static void *compile_forever(void *scratch) {
    scratch_try(scratch);
    return NULL;
}

/* The compiler waits on a FIFO. A writer that can open it proves that the compiler is there, and
 * one that then gets a broken pipe proves that it is gone. */
static void abandon_a_build(Scratch *scratch) {
    scratch_write(scratch, "a.c", "#include \"fifo\"\n");
    scratch_shell(scratch, "mkfifo fifo");
    scratch_configure(scratch, "a.c");
    g_thread_new("build", compile_forever, scratch);
    g_autofree char *path = g_build_filename(scratch->folder, "fifo", NULL);
    int fifo = open(path, O_WRONLY);
    compile_abandon();
    signal(SIGPIPE, SIG_IGN);
    for (int i = 0; i < 500 && write(fifo, " ", 1) == 1; i++)
        g_usleep(10000);
    _exit(errno != EPIPE);
}

static void test_abandon(void) {
    if (g_test_subprocess())
        abandon_a_build(scratch_new());
    g_autoptr(Scratch) scratch = scratch_new();
    g_setenv("TMPDIR", scratch->folder, TRUE);
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
    g_setenv("TMPDIR", g_get_tmp_dir(), TRUE);
    g_test_trap_assert_passed();
    scratch_shell(scratch, "ls | grep -q scratch- && ! ls | grep stackstep-");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/confinement/outside-files", test_outside_files);
    g_test_add_func("/confinement/name-of-page-text", test_name_of_page_text);
    g_test_add_func("/confinement/inside-files", test_inside_files);
    g_test_add_func("/confinement/debug-information-paths", test_debug_information_paths);
    g_test_add_func("/confinement/no-writing", test_no_writing);
    g_test_add_func("/confinement/without-landlock", test_without_landlock);
    g_test_add_func("/confinement/limits", test_limits);
    g_test_add_func("/confinement/abandon", test_abandon);
    return g_test_run();
}
