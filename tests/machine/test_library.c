/* Library calls and entries from the C library. */
#include <glib/gstdio.h>
#include <signal.h>

#include "support/recording.h"

#define HEADERS                                                                                    \
    "#define _GNU_SOURCE\n#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n"          \
    "#include <string.h>\n#include <unistd.h>\n"

static void assert_outline(const Run *run, const char *expected) {
    g_autofree char *outline = recording_outline(run);
    g_assert_cmpstr(outline, ==, expected);
}

static void assert_text(GBytes *bytes, const char *expected) {
    g_autofree char *text =
        bytes ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : g_strdup("");
    g_assert_cmpstr(text, ==, expected);
}

static const RecordDetail *detail_of(const Run *run, const char *name, unsigned ordinal) {
    g_autoptr(Cursor) cursor = recording_find(run, name, ordinal);
    return cursor_peek(cursor)->detail;
}

static Run *run_with_input(const char *text, const char *flags, const char *input) {
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("stackstep-input-XXXXXX", &path, NULL), NULL);
    g_assert_true(g_file_set_contents(path, input, -1, NULL));
    g_autofree char *all_flags = g_strdup_printf("%s --stdin %s", flags, path);
    Run *run = recording_of("a.c", text, all_flags);
    g_remove(path);
    return run;
}

static void test_entry_state(const char *flags) {
    g_autofree char *all_flags = g_strconcat(flags, " -- one 'two words'", NULL);
    g_autoptr(Run) run = recording_of(
        "echo.c", HEADERS "int main(int n, char **v) { printf(\"%s|%s\", v[0], v[2]); return n; }",
        all_flags);
    recording_assert_exit(run, 3);
    g_assert_cmpstr(run->trace->out->str, ==, "echo|two words");
    g_assert_cmpint(trace_area(run->trace, run->trace->argv), ==, AREA_ARGUMENTS);

    const Arch *arch = run->image->arch;
    g_autoptr(Cursor) cursor = cursor_new(run->trace);
    cursor_apply(cursor);
    RegisterSet set = register_bit(arch->pc) | register_bit(arch->sp) | register_bit(arch->flags) |
                      register_bit(arch->link) | arch_runtime_registers(arch) |
                      arch->callee_address;
    for (unsigned i = 0; i < MIN(run->image->target->convention->integer_arguments.count, 3); i++)
        set |= register_bit(run->image->target->convention->integer_arguments.at[i]);
    for (unsigned reg = 0; reg < arch->register_count; reg++)
        g_assert_true(register_in(set, reg) || cursor_registers(cursor)[reg] == 0);
    g_assert_cmphex(cursor_registers(cursor)[arch->sp], ==, run->image->target->os.default_stack);
}

static void check_callbacks(const char *flags) {
    g_autoptr(Run) run = recording_of_file("tests/machine/data/callbacks.c", flags);
    recording_assert_exit(run, 5);
    g_assert_cmpstr(run->trace->out->str, ==, "after 1\nlast\n");
    assert_outline(run, "constructor start atexit qsort( callback callback callback )qsort "
                        "exit-handler printf exit-handler puts");

    const Arch *arch = run->image->arch;
    g_autoptr(Cursor) cursor = recording_find(run, "qsort", 1);
    cursor_apply(cursor);
    uint64_t sp_in_call = cursor_registers(cursor)[arch->sp];
    cursor_apply(cursor);
    uint64_t pushed = arch->pushed_by_call;
    g_assert_cmphex(cursor_registers(cursor)[arch->sp], ==,
                    (sp_in_call & -(uint64_t)arch->stack_alignment) - 4096 - pushed);
}

static void test_callbacks(const char *flags) {
    g_autofree char *static_flags = g_strconcat(flags, " --cflags -static", NULL);
    g_autofree char *moving_flags = g_strconcat(flags, " --cflags '-fpie -pie'", NULL);
    check_callbacks(flags);
    check_callbacks(static_flags);
    check_callbacks(moving_flags);
}

static void test_jumps(const char *flags) {
    g_autoptr(Run) run = recording_of_file("tests/machine/data/jumps.c", flags);
    recording_assert_exit(run, 7);
    assert_outline(run, "start atexit setjmp qsort( callback longjmp~ exit( exit-handler )exit.");
}

static void test_tail_jump(const char *flags) {
    g_autofree char *all_flags = g_strconcat(flags, " -O2", NULL);
    g_autoptr(Run) run =
        recording_of("a.c", HEADERS "int main(void) { return puts(\"four\"); }", all_flags);
    recording_assert_exit(run, 5);
    assert_outline(run, "start puts");
}

static void test_function_pointer(const char *flags) {
    g_autofree char *all_flags = g_strconcat(flags, " --cflags '-fpie -pie'", NULL);
    g_autoptr(Run) run = recording_of(
        "a.c", HEADERS "int main(void) { size_t (*f)(const char *) = strlen; return f(\"ab\"); }",
        all_flags);
    recording_assert_exit(run, 2);
    assert_outline(run, "start strlen");
}

static void test_floats(const char *flags) {
    g_autoptr(Run) run = recording_of_file("tests/machine/data/floats.c", flags);
    g_assert_cmpstr(run->trace->out->str, ==, "0.333333 0.3333333333333333 1.414214 3\n");
}

static void test_buffered_output(const char *flags) {
    g_autoptr(Run) run =
        recording_of("a.c",
                     HEADERS "int main(void) { printf(\"a%d\", 1);"
                             "write(1, \"b\", 1); printf(\"c%d\\nd\", 2);"
                             "fprintf(stderr, \"e%d\", 3); *(volatile int *)0 = 1; }",
                     flags);
    assert_text(detail_of(run, "printf", 1)->out, "a1");
    assert_text(detail_of(run, "write", 1)->out, "b");
    assert_text(detail_of(run, "printf", 2)->out, "c2\nd");
    assert_text(detail_of(run, "fprintf", 1)->err, "e3");
    g_assert_cmpstr(run->trace->out->str, ==, "ba1c2\n");
    g_assert_cmpstr(run->trace->lost->str, ==, "d");
}

static void test_input(const char *flags) {
    g_autoptr(Run) run = run_with_input(
        HEADERS "int main(void) { int k; char line[8], *rest = 0; size_t size = 0;"
                "scanf(\"%d\", &k); getchar(); fgets(line, 8, stdin); getline(&rest, &size, stdin);"
                "return k + (getchar() == EOF); }",
        flags, "0 ab\nend");
    recording_assert_exit(run, 1);
    assert_text(detail_of(run, "scanf", 1)->in, "0");
    assert_text(detail_of(run, "getchar", 1)->in, " ");
    assert_text(detail_of(run, "fgets", 1)->in, "ab\n");
    assert_text(detail_of(run, "getline", 1)->in, "end");
    assert_text(detail_of(run, "getchar", 2)->in, "");
    g_assert_cmpuint(detail_of(run, "getline", 1)->allocations->len, ==, 1);

    /* scanf stores 0 over 0, which only a hook can see. */
    g_autoptr(Cursor) cursor = recording_find(run, "scanf", 1);
    const Record *record = cursor_peek(cursor);
    const Access *last = &record->accesses[record->access_count - 1];
    g_assert_cmpuint(record->access_count, ==, 1 + (run->image->arch->pushed_by_call > 0));
    g_assert_true(last->is_write && last->size == 4);
}

static void assert_block_sizes(const RecordDetail *detail, const char *expected) {
    g_autoptr(GString) sizes = g_string_new(NULL);
    for (unsigned i = 0; detail->allocations && i < detail->allocations->len; i++)
        g_string_append_printf(sizes, "%lu ",
                               g_array_index(detail->allocations, Allocation, i).size);
    g_assert_cmpstr(sizes->str, ==, expected);
}

static void test_allocated_strings(const char *flags) {
    g_autoptr(Run) run =
        run_with_input(HEADERS "int main(void) { int k; void *p; char *a, *b, *c = \"old\";"
                               "scanf(\"%ms %d %p %d %d %m[a-z] %ms\", &a, &k, &p, &k, &k, &b, &c);"
                               "realpath(\".\", 0); getcwd(0, 50); }",
                       flags, "one 1 0x401000 2 3 seven");
    assert_block_sizes(detail_of(run, "scanf", 1), "4 6 ");
    assert_block_sizes(detail_of(run, "realpath", 1), "9 ");
    assert_block_sizes(detail_of(run, "getcwd", 1), "50 ");
}

static void test_kernel_writes(const char *flags) {
    g_autoptr(Run) run =
        run_with_input(HEADERS "int main(void) { char b[9]; return read(0, b, 9); }", flags, "xyz");
    g_autoptr(Cursor) cursor = recording_find(run, "read", 1);
    const Record *record = cursor_peek(cursor);
    const Access *last = &record->accesses[record->access_count - 1];
    g_assert_cmpmem(last->bytes, last->size, "xyz", 3);
    assert_text(record->detail->in, "xyz");
}

/* On ARM64 it clears whole cache lines with one instruction. */
static void test_large_memset(const char *flags) {
    g_autoptr(Run) run = recording_of(
        "a.c", HEADERS "int n = 3000; int main(void) { char b[3000]; memset(b, 0, n); }", flags);
    g_autoptr(Cursor) cursor = recording_find(run, "memset", 1);
    const Record *record = cursor_peek(cursor);
    g_assert_cmpuint(record->accesses[record->access_count - 1].size, ==, 3000);
}

static Allocation allocation_of(const Run *run, const char *name, unsigned index) {
    const GArray *allocations = detail_of(run, name, 1)->allocations;
    g_assert_cmpuint(index, <, allocations->len);
    return g_array_index(allocations, Allocation, index);
}

static void check_heap(const char *flags) {
    g_autoptr(Run) run = recording_of_file("tests/machine/data/heap.c", flags);
    recording_assert_exit(run, 12);
    Allocation first = allocation_of(run, "calloc", 0), name = allocation_of(run, "strdup", 0);
    g_assert_true(first.size == 8 && first.is_zeroed && !first.is_free);
    g_assert_cmpint(trace_area(run->trace, first.address), ==, AREA_HEAP);
    g_assert_true(allocation_of(run, "realloc", 0).is_free);
    g_assert_cmpuint(allocation_of(run, "realloc", 1).size, ==, 400);
    g_assert_cmpuint(name.size, ==, 4);
    g_assert_cmphex(allocation_of(run, "free", 0).address, ==, name.address);

    char text[5];
    g_autoptr(Cursor) cursor = recording_find(run, "snprintf", 1);
    cursor_read(cursor, name.address, 4, text);
    g_assert_cmpstr(text, ==, "abc");
    cursor_apply(cursor);
    cursor_read(cursor, image_symbol_address(run->image, "label"), 5, text);
    g_assert_cmpstr(text, ==, "abc9");

    g_autoptr(Cursor) at_free = recording_find(run, "free", 1);
    g_assert_cmpuint(cursor_peek(at_free)->access_count, ==, run->image->arch->pushed_by_call > 0);
}

static void test_heap(const char *flags) {
    g_autofree char *static_flags = g_strconcat(flags, " --cflags -static", NULL);
    check_heap(flags);
    check_heap(static_flags);
}

static void test_assert(const char *flags) {
    g_autoptr(Run) run = recording_of("a.c", HEADERS "int main(int n) { assert(n == 2); }", flags);
    recording_assert_signal(run, SIGABRT, FAULT_NONE);
    g_assert_nonnull(strstr(run->trace->err->str, "Assertion `n == 2' failed"));
    g_autofree char *outline = recording_outline(run);
    g_assert_true(g_str_has_suffix(outline, "!"));
}

static void test_entry_option(const char *flags) {
    g_autofree char *all_flags =
        g_strconcat(flags, " --entry 'f(one(), 2, 3, 4, 5, 6, 7, 8, 9, 0.5)'", NULL);
    g_autoptr(Run) run =
        recording_of("a.c",
                     HEADERS "int one(void) { return puts(\"\"); }\n"
                             "void f(int a, int b, int c, int d, int e, int g, int h, int i, int j,"
                             "double k) { printf(\"%d %d %d %.1f\", a, h, j, k); }",
                     all_flags);
    recording_assert_exit(run, 0);
    assert_outline(run, "start printf");
    assert_text(detail_of(run, "printf", 1)->out, "1 7 9 0.5");
}

static void test_aslr(const char *flags) {
    const char *text = HEADERS "int main(void) { int x;"
                               "printf(\"%p %p %p\", &x, malloc(1), stdout); }";
    g_auto(GStrv) addresses_1 = NULL, addresses_2 = NULL, addresses_3 = NULL;
    GStrv *addresses[] = {&addresses_1, &addresses_2, &addresses_3};
    for (unsigned i = 0; i < 3; i++) {
        g_autofree char *all_flags = g_strdup_printf("%s --aslr %u", flags, i / 2);
        g_autoptr(Run) run = recording_of("a.c", text, all_flags);
        *addresses[i] = g_strsplit(run->trace->out->str, " ", -1);
    }
    g_assert_cmpstrv(addresses_1, addresses_2);
    for (unsigned i = 0; i < 3; i++)
        g_assert_cmpstr(addresses_1[i], !=, addresses_3[i]);
}

static void *run_callbacks(void *flags) {
    check_callbacks(flags);
    return NULL;
}

static void test_threads(void) {
    GThread *threads[4];
    for (unsigned i = 0; i < G_N_ELEMENTS(threads); i++)
        threads[i] = g_thread_new(NULL, run_callbacks, "");
    for (unsigned i = 0; i < G_N_ELEMENTS(threads); i++)
        g_thread_join(threads[i]);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/library/threads", test_threads);
    recording_add_for_each_arch("/library/entry-state", test_entry_state);
    recording_add_for_each_arch("/library/callbacks", test_callbacks);
    recording_add_for_each_arch("/library/jumps", test_jumps);
    recording_add_for_each_arch("/library/tail-jump", test_tail_jump);
    recording_add_for_each_arch("/library/function-pointer", test_function_pointer);
    recording_add_for_each_arch("/library/floats", test_floats);
    recording_add_for_each_arch("/library/buffered-output", test_buffered_output);
    recording_add_for_each_arch("/library/input", test_input);
    recording_add_for_each_arch("/library/allocated-strings", test_allocated_strings);
    recording_add_for_each_arch("/library/kernel-writes", test_kernel_writes);
    recording_add_for_each_arch("/library/large-memset", test_large_memset);
    recording_add_for_each_arch("/library/heap", test_heap);
    recording_add_for_each_arch("/library/assert", test_assert);
    recording_add_for_each_arch("/library/entry-option", test_entry_option);
    recording_add_for_each_arch("/library/aslr", test_aslr);
    return g_test_run();
}
