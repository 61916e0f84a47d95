/* Building C: addresses, flags, files as people save them, --entry, pins and messages. */
#include <string.h>

#include "support/recording.h"
#include "support/sample.h"
#include "support/scratch.h"
#include "target/toolchain.h"

static const char program[] = "#include <stdio.h>\n"
                              "int total = 1;\n"
                              "static int twice(int n) { return 2 * n; }\n"
                              "int main(void) {\n"
                              "    puts(__FILE__ \" \" __DATE__ \" \" __TIME__);\n"
                              "    return twice(total);\n"
                              "}\n";

static Scratch *scratch_with_program(void) {
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "main.c", program);
    return scratch;
}

static const char *first_string(const Image *image) {
    size_t size = 0;
    return (const char *)image_constant_at(image, 0x402000, &size);
}

static void test_pinned_addresses(const void *data) {
    const Arch *arch = data;
    if (!recording_needs_compiler(arch->name))
        return;
    g_autoptr(Scratch) scratch = scratch_with_program();
    for (int linkage = 0; linkage < 2; linkage++) {
        const Image *image = scratch_load(scratch, "main.c --arch %s %s", arch->name,
                                          linkage ? "--cflags=-static" : "");
        g_assert_cmphex(image_function_named(image, "twice")->entry, ==, 0x401000);
        g_assert_cmpstr(first_string(image), ==, "main.c Jan  1 1970 00:00:00");
        g_assert_cmpstr(image_global_at(image, 0x403000)->name, ==, "total");
        g_assert_cmpint(image->interpreter == NULL, ==, linkage);
        g_assert_true(g_str_has_prefix(scratch->program->compiler, "gcc "));
        g_autofree char *summary = image_summary(image);
        assert_holds(summary, g_str_equal(arch->name, "mips") ? " <puts>; nop\n" : " <puts>\n");
    }
}

static void test_permissions(const void *data) {
    static const char *const programs[] = {
        "int zero; int main(void) { zero = 1; }\n",
        "int zero; const int one = 1; int main(void) { zero = one; }\n",
        "int zero, two = 2; int main(void) { zero = two; }\n",
    };
    const Arch *arch = data;
    g_autoptr(Scratch) scratch = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(programs) && recording_needs_compiler(arch->name); i++) {
        scratch_write(scratch, "a.c", programs[i]);
        const Image *image = scratch_load(scratch, "a.c --arch %s", arch->name);
        g_assert_null(scratch->program->diagnostics);
        uint64_t zero = image_symbol_address(image, "zero");
        for (unsigned s = 0; s < image->segments->len; s++) {
            const Segment *segment = &g_array_index(image->segments, Segment, s);
            bool holds_zero = zero >= segment->range.start && zero < segment->range.end;
            g_assert_false(segment->writable && segment->executable);
            g_assert_true(segment->range.start >= 0x410000 || segment->writable == holds_zero);
            g_assert_true(!holds_zero || segment->range.start == (i == 1 ? 0x403000 : 0x402000));
        }
    }
}

static void test_flags_override_defaults(void) {
    g_autoptr(Scratch) scratch = scratch_with_program();
    g_assert_false(scratch_load(scratch, "main.c")->executable_stack);
    const Image *image =
        scratch_load(scratch, "main.c --cflags '-fstack-protector-all -pie -z execstack'");
    g_autofree char *summary = image_summary(image);
    assert_holds(summary, "<__stack_chk_fail>");
    g_assert_true(image->executable_stack);
    g_assert_cmphex(image_function_named(image, "twice")->entry, ==, 0x555555555000);
    g_assert_null(strstr(scratch->program->flags, "-fno-"));
}

static void test_aslr(void) {
    g_autoptr(Scratch) scratch = scratch_with_program();
    uint64_t bias = scratch_load(scratch, "main.c --aslr 1")->bias;
    g_assert_cmphex(bias % 4096, ==, 0);
    g_assert_cmphex(scratch_load(scratch, "main.c --aslr 1")->bias, ==, bias);
    g_assert_cmphex(scratch_load(scratch, "main.c --aslr 2")->bias, !=, bias);
}

static void test_several_files(const void *cc) {
    if (!recording_needs(cc))
        return;
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "src/main.c",
                  "#include \"my util.h\"\n#include <shared.h>\n"
                  "int main(int argc, char **argv) { return half(root(argc)); }\n");
    scratch_write(scratch, "src/my util.h", "\nstatic int half(int n) { return n / 2; }\n");
    scratch_write(scratch, "include/shared.h", "double root(double x);\n");
    scratch_write(scratch, "lib/root.c",
                  "#include <math.h>\ndouble root(double x) { return sqrt(x); }");
    const Image *image =
        scratch_load(scratch, "src/main.c lib/root.c --cflags=-Iinclude --cc %s", (const char *)cc);
    SourceLine line = image_line_at(image, image_function_named(image, "half")->entry);
    g_assert_cmpstr(line.source->name, ==, "my util.h");
    g_assert_true(line.source->is_header);
    g_assert_cmpuint(line.line, ==, 2);
    line = image_line_at(image, image_function_named(image, "root")->entry);
    g_assert_cmpstr(line.source->name, ==, "../lib/root.c");
    g_assert_cmpuint(scratch->program->dependencies->len, ==, 4);
}

static void test_math_without_its_header(void) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.c",
                  "double cos(double); int main(int n, char **v) { return cos(n); }");
    g_autofree char *summary = image_summary(scratch_load(scratch, "a.c"));
    assert_holds(summary, "<cos>");
    g_assert_null(scratch->program->diagnostics);
}

static void test_same_bytes_anywhere(void) {
    g_autoptr(Scratch) first = scratch_with_program();
    g_autoptr(Scratch) second = scratch_new();
    scratch_write(second, "a=b, c/main.c", program);
    scratch_load(first, "main.c");
    g_setenv("CPATH", first->folder, TRUE);
    scratch_write(first, "stdio.h", "#error the environment leaked\n");
    scratch_load(second, "'%s/a=b, c/main.c'", second->folder);
    g_unsetenv("CPATH");
    g_assert_true(g_bytes_equal(first->program->elf, second->program->elf));
}

/* Each input goes to its tool as a copy in a temporary folder, which has a new name every time. */
static void test_no_temporary_name(const void *data) {
    const char *const *build = data;
    if (!recording_needs(build[0]))
        return;
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, build[1], "main: ret\n");
    scratch_load(scratch, "%s %s", build[1], build[2]);
    g_autoptr(GBytes) first = g_bytes_ref(scratch->program->elf);
    g_assert_true(g_bytes_equal(first, scratch_try(scratch)->program->elf));
}

static void test_compiler_chooses_the_target(void) {
    if (!recording_needs_compiler("arm64") || !recording_needs_compiler("i386"))
        return;
    g_autoptr(Scratch) scratch = scratch_with_program();
    g_assert_cmpstr(scratch_load(scratch, "main.c --cc aarch64-linux-gnu-gcc")->arch->name, ==,
                    "arm64");
    g_assert_cmpstr(scratch_load(scratch, "main.c --cflags=-m32")->arch->name, ==, "i386");
    scratch_shell(scratch, "ln -s \"$(command -v aarch64-linux-gnu-gcc)\" other-cc");
    assert_holds(
        scratch_refusal(scratch, "main.c --cflags=-static --cc '%s/other-cc'", scratch->folder),
        "made no program for x86-64");
}

static void test_sysroot(void) {
    g_autoptr(Scratch) scratch = scratch_with_program();
    g_autofree char *library = g_strdup(scratch_load(scratch, "main.c")->program->library_dir);
    scratch_write(scratch, "other/usr/include/stdio.h", "int puts(const char *);\n");
    scratch_write(scratch, "start.s",
                  ".globl _start, other_start\n_start: other_start: call main\n"
                  ".section .note.GNU-stack\n");
    scratch_shell(scratch,
                  "mkdir other/usr/lib && cd other/usr/lib && cp %s/libc.so.6 %s/ld-linux* . && "
                  "cp $(gcc -print-file-name=crti.o) $(gcc -print-file-name=crtn.o) . && "
                  "cp libc.so.6 libc.so && gcc -c ../../../start.s -o crt1.o",
                  library, library);
    const Image *image = scratch_load(scratch, "main.c --sysroot other");
    g_assert_true(g_str_has_suffix(image->program->library_dir, "/other/usr/lib"));
    g_assert_cmphex(image_symbol_address(image, "other_start"), ==, image->elf_entry);
    g_assert_cmpuint(image->sources->len, ==, 1);
}

static void test_files_as_saved(void) {
    g_autoptr(Scratch) scratch = scratch_with_program();
    g_autofree char *clean = image_summary(scratch_load(scratch, "main.c"));
    g_autoptr(GString) saved = g_string_new(program);
    g_string_replace(saved, "\n", "\r\n", 0);
    g_string_prepend(saved, "\xef\xbb\xbf");
    const char *const names[] = {"MAIN.C", "caf\xc3\xa9 au lait.c", "-o.c", "@main.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        scratch_write(scratch, names[i], saved->str);
        const Image *image = scratch_load(scratch, "'./%s'", names[i]);
        g_autofree char *summary = image_summary(image);
        g_assert_cmpstr(summary, ==, clean);
        g_assert_true(g_str_has_prefix(first_string(image), names[i]));
    }
}

static void test_source_text(void) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "docs/n.h", "#define N 3\n");
    scratch_configure(scratch, "docs/fence.c");
    scratch->options->build.source_text =
        g_strdup("#include \"n.h\"\nint main(void) { return N; }\n");
    const Image *image = scratch_try(scratch);
    g_assert_no_error(scratch->error);
    g_assert_cmpstr(image_line_at(image, image->start->entry).source->name, ==, "fence.c");
    g_assert_cmpuint(scratch->program->dependencies->len, ==, 1);
}

static void test_entry(const void *cc) {
    if (!recording_needs(cc))
        return;
    g_autoptr(Scratch) scratch = scratch_with_program();
    scratch_write(scratch, "first.c", "static int first(const int *a, int n) { return a[0] + n; }");
    const Image *image = scratch_load(
        scratch, "first.c -O2 --cc %s --entry 'first((int[]){1, 2}, 3)'", (const char *)cc);
    g_autofree char *names = function_names(image);
    g_assert_cmpstr(names, ==, "first");
    g_assert_cmpint(image->start_kind, ==, START_FUNCTION);
    g_assert_cmpstr(((const Variable *)image->globals->pdata[0])->type->name, ==, "int[2]");
    image = scratch_load(scratch, "first.c main.c --cc %s --entry 'twice(4)'", (const char *)cc);
    g_assert_cmpstr(image->start->name, ==, "twice");
}

static void test_pin(void) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "f.c", "#include \"g.h\"\nint f(int n) { return g(n); }\n");
    scratch_write(scratch, "g.h", "static int g(int n) { return n + 1; }\n");
    g_autofree char *built = image_summary(scratch_load(scratch, "f.c --entry 'f(1)'"));
    g_autofree char *pin = compile_pin(&scratch->options->build, &scratch->options->paths, NULL);
    g_assert_null(strstr(pin, scratch->folder));
    scratch_configure(scratch, "f.c --entry 'f(1)' --cc gcc-0");
    scratch->options->build.pinned = g_strdup(pin);
    g_autofree char *replayed = image_summary(scratch_try(scratch));
    g_assert_cmpstr(replayed, ==, built);
    g_assert_cmpuint(scratch->program->dependencies->len, ==, 2);
    scratch->options->build.pinned[20] = '\0';
    g_assert_null(scratch_try(scratch));
    assert_holds(scratch->error->message, "is damaged");
}

static void test_refusals(void) {
    static const char *const cases[][2] = {
        {"absent.c", "cannot read "},
        {"src/typo.c", "src/typo.c:2:"},
        {"src/library.c", "has no main; add one, or walk through one call with --entry"},
        {"src/library.c --entry 'g(1)'", "--entry calls g, which"},
        {"src/library.c --entry 'f(1); f(2)'", "--entry is not one call"},
        {"src/library.c --entry 'f(1, 2)'", "too many arguments to function"},
        {"main.c --cc gcc-0", "there is no compiler gcc-0"},
        {"main.c --arch arm64 --cflags=-m32",
         "--arch is arm64, but --cc or --cflags builds for i386"},
        {"main.c --sysroot src", "src holds no libc.so.6 for x86-64"},
        {"main.c --cflags=-march=native", "leave -march=native out"},
        {"main.c notes.txt", "notes.txt cannot be built with other files"},
        {"notes.txt", "notes.txt is not a Linux ELF program"},
    };
    g_autoptr(Scratch) scratch = scratch_with_program();
    scratch_write(scratch, "src/typo.c", "int main(void) {\n    return x;\n}\n");
    scratch_write(scratch, "src/library.c", "int f(int n) { return n; }\n");
    scratch_write(scratch, "notes.txt", "hello\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *message = scratch_refusal(scratch, "%s", cases[i][0]);
        assert_holds(message, cases[i][1]);
        g_assert_null(strstr(message, "/stackstep-"));
        g_assert_null(strstr(message, "/proc/"));
    }
}

static void test_missing_tool_names_its_package(void) {
    g_autoptr(Scratch) scratch = scratch_with_program();
    scratch_configure(scratch, "main.c");
    g_autofree char *before =
        compile_fingerprint(&scratch->options->build, &scratch->options->paths);
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", scratch->folder, TRUE);
    g_autofree char *after =
        compile_fingerprint(&scratch->options->build, &scratch->options->paths);
    g_autofree char *message = g_strdup(scratch_refusal(scratch, "main.c --arch arm64"));
    g_setenv("PATH", path, TRUE);
    assert_holds(message, "sudo apt-get install gcc-aarch64-linux-gnu");
    g_assert_cmpstr(before, !=, after);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_for_each_arch("/compile/pinned-addresses", test_pinned_addresses);
    add_for_each_arch("/compile/permissions", test_permissions);
    g_test_add_func("/compile/flags-override-defaults", test_flags_override_defaults);
    g_test_add_func("/compile/aslr", test_aslr);
    g_test_add_data_func("/compile/several-files/gcc", "gcc", test_several_files);
    g_test_add_data_func("/compile/several-files/clang", "clang", test_several_files);
    g_test_add_func("/compile/math-without-its-header", test_math_without_its_header);
    g_test_add_func("/compile/same-bytes-anywhere", test_same_bytes_anywhere);
    static const char *const copied[][3] = {{"nasm", "a.asm", ""}, {"clang", "a.S", "--cc clang"}};
    g_test_add_data_func("/compile/no-temporary-name/nasm", copied[0], test_no_temporary_name);
    g_test_add_data_func("/compile/no-temporary-name/clang", copied[1], test_no_temporary_name);
    g_test_add_func("/compile/compiler-chooses-the-target", test_compiler_chooses_the_target);
    g_test_add_func("/compile/sysroot", test_sysroot);
    g_test_add_func("/compile/files-as-saved", test_files_as_saved);
    g_test_add_func("/compile/source-text", test_source_text);
    g_test_add_data_func("/compile/entry/gcc", "gcc", test_entry);
    g_test_add_data_func("/compile/entry/clang", "clang", test_entry);
    g_test_add_func("/compile/pin", test_pin);
    g_test_add_func("/compile/refusals", test_refusals);
    g_test_add_func("/compile/missing-tool", test_missing_tool_names_its_package);
    return g_test_run();
}
