/* What an example can and cannot reach, and the limits. Every file and socket here is the test's.
 */
#include <glib/gstdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "machine/libraries.h"
#include "support/example.h"
#include "support/recording.h"

static char *folder;

/* `body` is main's. FOLDER is the test's folder, as a string. */
static Run *run_main(const char *body, const char *flags) {
    g_autofree char *text = g_strdup_printf(
        "#include <fcntl.h>\n#include <pthread.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
        "#include <string.h>\n#include <sys/mman.h>\n#include <sys/socket.h>\n#include <sys/un.h>\n"
        "#include <dlfcn.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
        "#define FOLDER \"%s\"\nint main(void) { %s }\n",
        folder, body);
    return recording_of("a.c", text, flags);
}

static char *make_file(const char *name, const char *text) {
    char *path = g_build_filename(folder, name, NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    return path;
}

static void assert_holds(const char *path, const char *expected) {
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    g_assert_cmpstr(text, ==, expected);
}

static void test_host_files(const char *flags) {
    g_autofree char *path = make_file("kept", "secret");
    g_autofree char *created = g_build_filename(folder, "new", NULL);
    g_autoptr(Run) run =
        run_main("if (fopen(FOLDER \"/kept\", \"r\") || !access(FOLDER \"/kept\", F_OK)) return 1;"
                 "if (!remove(FOLDER \"/kept\") || !rename(FOLDER \"/kept\", \"x\")) return 2;"
                 "FILE *f = fopen(FOLDER \"/kept\", \"a+\"); fputs(\"mine\", f); rewind(f);"
                 "char line[20]; puts(fgets(line, 20, f)); fclose(fopen(FOLDER \"/new\", \"w\"));"
                 "return remove(FOLDER \"/kept\");",
                 flags);
    recording_assert_exit(run, 0);
    g_assert_cmpstr(run->trace->out->str, ==, "mine\n");
    g_assert_cmpuint(run->trace->files_written->len, ==, 2);
    g_assert_cmpuint(run->trace->files_missing->len, ==, 1);
    g_assert_cmpstr(run->trace->files_missing->pdata[0], ==, path);
    assert_holds(path, "secret");
    assert_holds(created, NULL);
    g_remove(path);
}

static void test_copied_file(const char *flags) {
    g_autofree char *path = make_file("data.txt", "41");
    g_autofree char *all_flags = g_strdup_printf("%s --file %s", flags, path);
    g_autoptr(Run) run = run_main("FILE *f = fopen(\"./data.txt\", \"r+\"), *t = tmpfile(); int n;"
                                  "fscanf(f, \"%d\", &n); rewind(f); fputs(\"00\", f); fclose(f);"
                                  "putc(1, t); rewind(t); return n + getc(t);",
                                  all_flags);
    recording_assert_exit(run, 42);
    g_assert_cmpuint(run->trace->files_missing->len, ==, 0);
    assert_holds(path, "41");
    g_remove(path);
}

static void test_libraries_are_the_loaders(const char *flags) {
    g_autoptr(Run) run = run_main("double (*f)(double) = dlsym(dlopen(\"libm.so.6\", 2), \"sqrt\");"
                                  "return f(49) + 10 * !fopen(\"/lib/libm.so.6\", \"r\");",
                                  flags);
    recording_assert_exit(run, 17);
}

static void test_processes(const char *flags) {
    static const char *const calls[][2] = {
        {"/bin/sh", "if (fork()) wait(NULL);"
                    "execl(\"/bin/sh\", \"sh\", \"-c\", \">\" FOLDER \"/started\", NULL);"},
        {"/bin/sh", "execl(\"/bin/sh\", \"sh\", \"-c\", \">\" FOLDER \"/started\", NULL);"},
        {"system", "system(\">\" FOLDER \"/started\");"},
    };
    g_autofree char *marker = g_build_filename(folder, "started", NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(calls); i++) {
        g_autoptr(Run) run = run_main(calls[i][1], flags);
        g_autofree char *name = g_strdup_printf("`%s`", calls[i][0]);
        recording_assert_cut_short(run, name, false);
        assert_holds(marker, NULL);
    }
}

static void test_socket(const char *flags) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", folder);
    int server = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    g_assert_no_errno(bind(server, (struct sockaddr *)&address, sizeof address));
    g_assert_no_errno(listen(server, 1));
    g_autoptr(Run) run = run_main("struct sockaddr_un a = {AF_UNIX, FOLDER \"/socket\"};"
                                  "connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&a, sizeof a);",
                                  flags);
    recording_assert_cut_short(run, "`socket`", false);
    g_assert_cmpint(accept(server, NULL, NULL), ==, -1);
    close(server);
    g_remove(address.sun_path);
}

static void test_library_folders(void) {
    g_autoptr(Run) run = run_main("return 0;", "");
    Libraries *real = libraries_new(run->program);
    GMappedFile *loader = libraries_open(real, run->image->interpreter)->file;
    g_autofree char *inside = g_build_filename(folder, "lib", NULL);
    g_autofree char *outer = g_build_filename(folder, "outer.so", NULL);
    g_autofree char *inner = g_build_filename(inside, "inner.so", NULL);
    g_autofree char *link = g_build_filename(inside, "link.so", NULL);
    g_mkdir(inside, 0700);
    g_autofree char *text = make_file("lib/text.so", "not a library");
    for (unsigned i = 0; i < 2; i++)
        g_file_set_contents(i ? inner : outer, g_mapped_file_get_contents(loader),
                            (gssize)g_mapped_file_get_length(loader), NULL);
    g_assert_no_errno(symlink(outer, link));

    g_autofree char *real_inside = realpath(inside, NULL);
    Program program = {.target = run->program->target, .library_dir = real_inside};
    Libraries *libraries = libraries_new(&program);
    g_assert_nonnull(libraries_open(libraries, "/anywhere/inner.so"));
    const char *refused[] = {outer, "../outer.so", "link.so", "text.so", ".."};
    for (unsigned i = 0; i < G_N_ELEMENTS(refused); i++)
        g_assert_null(libraries_open(libraries, refused[i]));
    libraries_free(libraries);
    libraries_free(real);
    const char *made[] = {outer, inner, link, text, inside};
    for (unsigned i = 0; i < G_N_ELEMENTS(made); i++)
        g_remove(made[i]);
}

static void test_foreign_loader(void) {
    g_autofree char *loader = make_file("loader", "secret");
    g_autofree char *source = make_file("a.c", "int rand(void); int main(void) { return rand(); }");
    g_autofree char *flags = g_strdup_printf("--cflags -Wl,--dynamic-linker=%s", loader);
    g_autoptr(Options) options = example_options(source, flags);
    g_autoptr(GError) error = NULL;
    g_assert_null(recording_try(options, &error));
    g_assert_nonnull(strstr(error->message, "--sysroot"));
    g_remove(loader);
    g_remove(source);
}

static void test_limits(void) {
    static const char *const cases[][3] = {
        {"for (;;);", "--max-steps 1000", "1,000 steps"},
        {"for (;;) malloc(50000);", "", "MiB of memory"},
        {"for (;;) mmap(0, 65536, 3, MAP_PRIVATE | MAP_ANON, -1, 0);", "", "MiB of memory"},
        {"for (;;) printf(\"%999d\", 1);", "", "printed more"},
        {"int f = creat(\"f\", 0600); static char a[1 << 20]; for (;;) write(f, a, sizeof a);", "",
         "MiB of memory"},
        {"int f = open(\"/dev/zero\", 0); static char a[1 << 20]; for (;;) read(f, a, sizeof a);",
         "", "moved more"},
        {"pthread_spinlock_t s; pthread_spin_init(&s, 0); for (;;) pthread_spin_lock(&s);", "",
         "library calls"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i][0]);
        g_autoptr(Run) run = run_main(cases[i][0], cases[i][1]);
        recording_assert_cut_short(run, cases[i][2], true);
        g_assert_true(i || run->trace->step_count == 1000);
    }
}

static void test_within_limits(const char *flags) {
    g_autoptr(Run) run = run_main(
        "for (int i = 0; i < 1500; i++) *(char *)mmap(0, 1, 3, MAP_PRIVATE | MAP_ANON, -1, 0) = 1;"
        "volatile size_t huge = (size_t)-1 / 2; return sizeof huge == 8 && malloc(huge);",
        flags);
    recording_assert_exit(run, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    folder = g_dir_make_tmp("stackstep-sandbox-XXXXXX", NULL);
    recording_add_for_each_arch("/sandbox/host-files", test_host_files);
    recording_add_for_each_arch("/sandbox/copied-file", test_copied_file);
    recording_add_for_each_arch("/sandbox/loader-only", test_libraries_are_the_loaders);
    recording_add_for_each_arch("/sandbox/processes", test_processes);
    recording_add_for_each_arch("/sandbox/socket", test_socket);
    g_test_add_func("/sandbox/library-folders", test_library_folders);
    g_test_add_func("/sandbox/foreign-loader", test_foreign_loader);
    g_test_add_func("/sandbox/limits", test_limits);
    recording_add_for_each_arch("/sandbox/within-limits", test_within_limits);
    int status = g_test_run();
    g_rmdir(folder);
    g_free(folder);
    return status;
}
