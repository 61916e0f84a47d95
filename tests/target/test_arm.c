/* ARM's decoder and calling convention, against values worked out from Arm's manuals. */
#include "support/recording.h"
#include "target/target.h"

static void decode(Decoder *decoder, uint32_t code, uint64_t address, Instruction *instruction) {
    g_assert_true(decoder_decode(decoder, (uint8_t *)&code, sizeof code, address, instruction));
}

static void test_return_with_list(void) {
    const Arch *arch = target_by_name("arm", NULL)->arch;
    g_autoptr(Decoder) decoder = decoder_new(arch);
    Instruction pop;
    decode(decoder, 0x08bd8810, 0x1000, &pop); /* popeq {r4, fp, pc} */
    g_assert_true(pop.operation == OP_RETURN && pop.is_guarded);
    g_assert_cmpint(pop.stepped_by, ==, 12);
    g_assert_cmpint(pop.src[0].value, ==, 8);
    g_assert_cmpuint(pop.dst_count, ==, 2);
    g_assert_cmpuint(pop.dst[1].reg, ==, arch->fp);
    g_assert_cmpint(pop.src[2].value, ==, 4);
}

static void test_it_block(void) {
    static const struct {
        uint16_t code;
        const char *text;
    } lines[] = {{0xbfcc, "ite gt"},
                 {0x2001, "movgt r0, #1"},
                 {0x2000, "movle r0, #0"},
                 {0x2000, "movs r0, #0"}};
    const Arch *arch = target_by_name("arm", NULL)->arch;
    g_autoptr(Decoder) decoder = decoder_new(arch);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        Instruction instruction;
        decode(decoder, lines[i].code, (0x1000 + 2 * i) | arch->mode_bit, &instruction);
        g_autofree char *text = decoder_format(decoder, &instruction, SYNTAX_INTEL, NULL, NULL);
        g_assert_cmpstr(text, ==, lines[i].text);
        g_assert_cmpint(register_in(instruction.writes, arch->flags), ==, i == 3);
    }
}

static void test_argument_places(void) {
    if (!recording_needs_compiler("arm"))
        return;
    g_autoptr(Run) run = recording_of("a.c",
                                      "struct s { int a[3]; };\n"
                                      "void f(float a, double b, float c, int d, long long e) {}\n"
                                      "void g(int a, int b, struct s c) {}\n"
                                      "void h(int a, double b, ...) {}\n"
                                      "int main(void) {}\n",
                                      "--arch arm");
    static const char *const expected[][2] = {
        {"f", " s0 d1 s1 r0 r2 r3"}, {"g", " r0 r1 r2 r3 stack"}, {"h", " r0 r2 r3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autoptr(CallLayout) layout =
            call_layout_new(image_function_named(run->image, expected[i][0])->type, NULL);
        g_autoptr(GString) places = g_string_new(NULL);
        for (unsigned k = 0; k < layout->arguments->len; k++) {
            const Passed *passed = &g_array_index(layout->arguments, Passed, k);
            for (const PassedPart *part = passed->parts; part < passed->parts + passed->part_count;
                 part++)
                g_string_append_printf(places, " %s",
                                       part->reg == NO_REGISTER
                                           ? "stack"
                                           : run->image->arch->registers[part->reg].name);
        }
        g_assert_cmpstr(places->str, ==, expected[i][1]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/arm/return-with-list", test_return_with_list);
    g_test_add_func("/arm/it-block", test_it_block);
    g_test_add_func("/arm/argument-places", test_argument_places);
    return g_test_run();
}
