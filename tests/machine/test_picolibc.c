/* C on riscv32, where picolibc stands in for glibc. */
#include <signal.h>

#include "support/example.h"
#include "support/recording.h"
#include "support/scratch.h"

#define HEADERS "#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"

static void test_output_and_heap(const void *flags) {
    if (!recording_needs_compiler("riscv32"))
        return;
    g_autoptr(Run) run = example_run(
        "a.c",
        HEADERS
        "int by_value(const void *a, const void *b) { return *(int *)a - *(int *)b; }\n"
        "int main(int argc, char **argv) { int *volatile a = malloc(8); a[0] = 9; a[1] = 2;\n"
        "qsort(a, 2, 4, by_value); volatile double third = 1.0 / 3; strtol(\"99999999999\", 0, "
        "10);\n"
        "printf(\"%d %lld %.12f %s %d\", a[0], 1LL << 40, third, argv[1], errno == ERANGE);\n"
        "free(a); return argc; }",
        flags);
    recording_assert_exit(run, 2);
    g_assert_cmpstr(run->trace->out->str, ==, "2 1099511627776 0.333333333333 word 1");
    g_autofree char *outline = recording_outline(run);
    g_assert_true(g_str_has_prefix(outline, "start malloc qsort( callback"));
    g_assert_true(g_str_has_suffix(outline, "printf free"));
    g_assert_cmpuint(run->analysis->events->len, ==, 0);
}

static void test_input_and_files(void) {
    if (!recording_needs_compiler("riscv32"))
        return;
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "input", "17 rest\n");
    g_autofree char *flags = g_strdup_printf("--arch riscv32 --stdin '%s/input'", scratch->folder);
    g_autoptr(Run) run = example_run(
        "a.c",
        HEADERS "int main(void) { int k; char line[9]; scanf(\"%d\", &k); fgets(line, 9, stdin);\n"
                "FILE *f = fopen(\"notes\", \"w\"); fputs(line, f); fclose(f); f = "
                "fopen(\"notes\", \"r\");\n"
                "fseek(f, 1, SEEK_SET); fputc(fgetc(f), stderr); fclose(f); return k; }",
        flags);
    recording_assert_exit(run, 17);
    g_assert_cmpstr(run->trace->err->str, ==, "r");
}

static void test_library_addresses_are_hidden(void) {
    if (!recording_needs_compiler("riscv32"))
        return;
    g_autoptr(Run) run = recording_of(
        "a.c", HEADERS "int g; int main(void) { g = puts(\"\"); abort(); }", "--arch riscv32");
    recording_assert_signal(run, SIGABRT, FAULT_NONE);
    g_assert_cmpint(trace_area(run->trace, image_symbol_address(run->image, "stdout")), ==,
                    AREA_LIBRARY);
    g_assert_cmpint(trace_area(run->trace, image_symbol_address(run->image, "g")), ==, AREA_IMAGE);
    g_assert_cmpuint(run->image->globals->len, ==, 1);
}

/* As many courses build it: with no float registers, a `double` travels in a0 and a1. */
static void test_soft_floats(void) {
    if (!recording_needs_compiler("riscv32"))
        return;
    g_autoptr(Run) run = example_run(
        "a.c", "double twice(double x) { return x + x; } int main(void) { return twice(2.5); }",
        "--arch riscv32 --cflags '-march=rv32im -mabi=ilp32'");
    recording_assert_exit(run, 5);
    g_autoptr(CallLayout) layout =
        call_layout_new(image_function_named(run->image, "twice")->type, NULL);
    g_assert_cmpuint(layout->result.part_count, ==, 2);
    g_assert_cmpstr(run->image->arch->registers[layout->result.parts[1].reg].name, ==, "a1");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/picolibc/output-and-heap/O0", "--arch riscv32 --args word",
                         test_output_and_heap);
    g_test_add_data_func("/picolibc/output-and-heap/O2", "--arch riscv32 --args word -O2",
                         test_output_and_heap);
    g_test_add_func("/picolibc/input-and-files", test_input_and_files);
    g_test_add_func("/picolibc/hidden-addresses", test_library_addresses_are_hidden);
    g_test_add_func("/picolibc/soft-floats", test_soft_floats);
    return g_test_run();
}
