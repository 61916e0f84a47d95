/* Listings. The oracle for a disassembler's output is the program that it was made from. */
#include <string.h>

#include "explain/cut_reason.h"
#include "support/recording.h"
#include "support/sample.h"
#include "support/scratch.h"

static Scratch *scratch_with_elf(const Arch *arch) {
    Scratch *scratch = scratch_new();
    g_autofree char *source = g_canonicalize_filename("tests/image/data/library_user.c", NULL);
    scratch_shell(scratch, "%s-gcc -O2 %s '%s' -o a.out", recording_triple(arch),
                  g_str_equal(arch->name, "mips") ? "-fno-pie -no-pie -mplt" : "", source);
    scratch_load(scratch, "a.out");
    return scratch;
}

static void assert_same_code(const Image *listed, const Image *real, const char *name) {
    const GPtrArray *expected = image_function_named(real, name)->instructions;
    for (unsigned i = 0; i < expected->len; i++) {
        const Instruction *original = expected->pdata[i];
        uint64_t address = original->address - real->bias;
        const Instruction *copy = image_instruction_at(listed, address);
        g_assert_cmpstr(image_function_at(listed, address)->name, ==, name);
        g_assert_true(image_listing_runs(listed, address));
        g_assert_cmpuint(copy->size, ==, original->size);
        if (original->operation != OP_NOP)
            g_assert_cmpmem(copy->bytes, copy->size, original->bytes, original->size);
    }
}

static void check_listing(const Scratch *built, const char *command) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_shell(scratch, "%s '%s/a.out' > a.LST 2>/dev/null", command, built->folder);
    const Image *image = scratch_load(scratch, "a.LST");
    g_assert_true(image->arch == built->image->arch);
    g_assert_cmpstr(image->start->name, ==, "main");
    assert_same_code(image, built->image, "main");
    assert_same_code(image, built->image, "count");
    g_autofree char *summary = image_summary(image);
    assert_holds(summary, "<sscanf>\n");
    g_assert_null(strstr(summary, " ; "));
}

static void test_objdump(const void *data) {
    static const char *const styles[] = {"", "--no-show-raw-insn", "--no-show-raw-insn -Mintel"};
    const Arch *arch = data;
    if (!recording_needs_compiler(arch->name))
        return;
    g_autoptr(Scratch) built = scratch_with_elf(arch);
    /* Its assembler cannot read MIPS's registers as objdump prints them, with no `$`; and Thumb
     * code needs its bytes. */
    size_t count = g_str_equal(arch->name, "mips") || arch->mode_bit ? 1 : G_N_ELEMENTS(styles);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *command =
            g_strdup_printf("%s-objdump -d %s", recording_triple(arch), styles[i]);
        check_listing(built, command);
    }
}

static void test_gdb(const void *data) {
    if (!recording_needs_compiler(((const Arch *)data)->name) ||
        !recording_needs("gdb-multiarch") ||
        recording_mips_lacks(((const Arch *)data)->name, "listings with neither bytes nor `$`"))
        return;
    g_autoptr(Scratch) built = scratch_with_elf(data);
    g_autofree char *command =
        g_strdup_printf("gdb-multiarch -nx -batch -ex 'disas %s main' -ex 'disas /r count'",
                        ((const Arch *)data)->mode_bit ? "/r" : "");
    check_listing(built, command);
}

static void assert_stop(const Image *image, uint64_t address, const char *expected) {
    g_autoptr(Templates) templates = templates_load(NULL, NULL);
    g_autofree char *stop =
        cut_reason_text(templates, image, &(Cut){CUT_LISTING_CODE, .number = address});
    g_assert_cmpstr(stop, ==, expected ? expected : "");
}

static void test_written_by_hand(void) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.lst",
                  "outer():\r\n\r\nouter:\r\n"
                  "0x500020 call fade ; a label that is also a number\r\n"
                  "   ; a remark of its own\r\n"
                  "0x500025 mov dword [rsp\xe2\x88\x92"
                  "8], eax ; keep it, slot: kept\r\n"
                  "0x500029 call <puts>\r\n"
                  "... more ...\r\n"
                  "0x500040 sub rsp, 8\r\n"
                  "0x500042 lea rdi, [message]\r\n"
                  "fade:\r\n500000:\txor eax, eax\r\n"
                  "again:\r\n500002:\tjne again\r\n500004:\tret\r\n");
    const Image *image = scratch_load(scratch, "a.lst");
    g_autofree char *names = function_names(image);
    g_assert_cmpstr(names, ==, "fade outer");
    g_assert_cmpstr(image->start->name, ==, "outer");
    g_assert_cmphex(image_instruction_at(image, 0x500020)->src[0].value, ==, 0x500000);
    g_assert_cmpint(image_instruction_at(image, 0x500025)->dst[0].value, ==, -8);
    g_assert_cmpstr(image_comment_at(image, 0x500025), ==, "keep it");
    g_assert_cmpstr(image_slot_name_at(image, 0x500025), ==, "kept");
    assert_stop(image, 0x500029, NULL);
    assert_stop(image, image_instruction_at(image, 0x500029)->src[0].value,
                "the listing does not hold `puts`");
    assert_stop(image, 0x50002e, "the listing has no instruction at `0x50002e`");
    assert_stop(image, 0x500040,
                "`sub rsp, 8` at `0x500040` is 4 bytes long, but the listing puts "
                "the next instruction at `0x500042`");
    assert_stop(image, 0x500042,
                "`lea rdi, [message]` at `0x500042` needs an address that only "
                "linking would give");
}

static void test_object_file(const void *data) {
    const Arch *arch = data;
    if (!recording_needs_compiler(arch->name))
        return;
    g_autoptr(Scratch) scratch = scratch_new();
    bool is_mips = g_str_equal(arch->name, "mips"); /* whose blank `jal` is a call of address 0 */
    scratch_write(scratch, "a.c", "int f(void); int main(void) { return f() + 1; }\n");
    scratch_shell(scratch, "%s-gcc -c -fno-pie %s a.c && %s-objdump -d%s a.o > a.lst",
                  recording_triple(arch), is_mips ? "-mplt" : "", recording_triple(arch),
                  is_mips ? "r" : "");
    const Image *image = scratch_load(scratch, "a.lst");
    g_assert_cmpuint(image->instructions->len, >, 4);
    for (unsigned i = 0; i < image->instructions->len; i++) {
        const Instruction *instruction = image->instructions->pdata[i];
        g_assert_cmpint(image_listing_runs(image, instruction->address), ==,
                        instruction->operation != OP_CALL);
    }
}

static void test_refusals(void) {
    static const char *const cases[][2] = {
        {"main:\n push rbp\n", "name it .s or .asm"},
        {"0x1000 nop\n\n0x1001 mox rax, 1\n", "a.lst:3: Error: no such instruction"},
        {"0x1000 nop\n0x1000 ret\n", "a.lst:2: line 1 already has an instruction at 0x1000"},
        {"0x1000 .fill 99\n", "a.lst:1: this is not one instruction"},
        {"0xffffffffffffffff ret\n", "a.lst:1: no x86-64 program has this address"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        scratch_write(scratch, "a.lst", cases[i][0]);
        const char *message = scratch_refusal(scratch, "a.lst");
        assert_holds(message, cases[i][1]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_for_each_arch("/listing/objdump", test_objdump);
    add_for_each_arch("/listing/gdb", test_gdb);
    add_for_each_arch("/listing/object-file", test_object_file);
    g_test_add_func("/listing/written-by-hand", test_written_by_hand);
    g_test_add_func("/listing/refusals", test_refusals);
    return g_test_run();
}
